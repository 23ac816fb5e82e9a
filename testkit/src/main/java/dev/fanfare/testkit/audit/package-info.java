/**
 * Requests from a running Fanfare every response that the reference model defines, over HTTP, and
 * reports the mismatches.
 */
@NullMarked
package dev.fanfare.testkit.audit;

import org.jspecify.annotations.NullMarked;
