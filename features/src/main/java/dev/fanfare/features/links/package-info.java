/** Schema and queries of short links, which are sharded by code. */
@NullMarked
package dev.fanfare.features.links;

import org.jspecify.annotations.NullMarked;
