/** Declarations of Redis key families: tables, derived indexes and their codecs. */
@NullMarked
package dev.fanfare.store.schema;

import org.jspecify.annotations.NullMarked;
