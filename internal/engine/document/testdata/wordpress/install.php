<?php
define('WP_INSTALLING', true);
$_SERVER['HTTP_HOST'] = 'localhost';
require __DIR__ . '/load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
wp_install('Sample', 'owner', 'owner@shop.example', true);
foreach (get_posts(['post_type' => ['post', 'page'], 'post_status' => 'any']) as $sample) {
	wp_delete_post($sample->ID, true);
}
function add($title, $content, $more = []) {
	return wp_insert_post($more + ['post_title' => $title, 'post_content' => $content, 'post_type' => 'page', 'post_status' => 'publish']);
}
add('Q & A', '<!-- wp:heading --><h2>駐車場</h2><!-- /wp:heading --><p>裏に2台</p>');
$news = add('News', 'Open late', ['post_type' => 'post']);
wp_insert_comment(['comment_post_ID' => $news, 'comment_content' => 'hidden comment']);
add('hidden draft', 'hidden', ['post_status' => 'draft']);
add('hidden private', 'hidden', ['post_status' => 'private']);
add('hidden future', 'hidden', ['post_type' => 'post', 'post_status' => 'future', 'post_date' => '2099-01-01 00:00:00']);
add('hidden password', 'hidden', ['post_password' => 'word']);
add('hidden noindex', 'hidden', ['meta_input' => ['noindex' => 1]]);
add('Built', '', ['meta_input' => ['built' => 'From a page builder']]);
