/** Schema and queries of likes, which are stored in the post's shard. */
@NullMarked
package dev.fanfare.features.likes;

import org.jspecify.annotations.NullMarked;
