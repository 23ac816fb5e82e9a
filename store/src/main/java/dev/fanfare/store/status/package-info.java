/** Pipeline status, the sync barrier, and the outcomes of a request. */
@NullMarked
package dev.fanfare.store.status;

import org.jspecify.annotations.NullMarked;
