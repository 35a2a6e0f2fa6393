<!doctype html>
<head><meta charset="utf-8"><?php wp_head(); ?></head>
<header>hidden menu</header>
<main>
<?php if (is_singular()) : the_post(); ?>
	<h1><?php the_title(); ?></h1>
	<?php the_content(); echo get_post_meta(get_the_ID(), 'built', true); ?>
	<div id="comments"><?php wp_list_comments([], get_comments(['post_id' => get_the_ID()])); ?></div>
<?php endif; ?>
</main>
