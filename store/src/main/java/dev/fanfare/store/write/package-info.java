/** The write path of one shard: lease, write-back cache, batched loads and the atomic commit. */
@NullMarked
package dev.fanfare.store.write;

import org.jspecify.annotations.NullMarked;
