/** Reads of posts, feeds, likes and links. */
@NullMarked
package dev.fanfare.client.posts;

import org.jspecify.annotations.NullMarked;
