/**
 * The building blocks of queries: sorted sources that can be read from any position, merging across
 * shards, paging, and request coalescing. No method in this package blocks a thread.
 */
@NullMarked
package dev.fanfare.store.read;

import org.jspecify.annotations.NullMarked;
