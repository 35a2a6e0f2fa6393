<?php
// The test's WordPress sends nothing anywhere.
add_filter('pre_http_request', fn() => new WP_Error('offline'));
add_filter('pre_wp_mail', '__return_true');
// As plugins for search engines do.
add_filter('wp_robots', fn($rules) => is_singular() && get_post_meta(get_queried_object_id(), 'noindex') ? ['noindex' => true] : $rules);
