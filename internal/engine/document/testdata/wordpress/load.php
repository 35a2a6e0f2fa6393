<?php
// Starts Debian's WordPress with the test's database and address, in place of its wp-config.php.
define('ABSPATH', '/usr/share/wordpress/');
define('DB_NAME', getenv('TEST_DB_NAME'));
define('DB_HOST', getenv('TEST_DB_HOST'));
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', getenv('TEST_ADDRESS'));
define('WP_SITEURL', WP_HOME);
define('WP_CONTENT_DIR', __DIR__ . '/content');
define('WP_DEFAULT_THEME', 'plain');
define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
require ABSPATH . 'wp-settings.php';
