/** The exceptions that the client throws. */
@NullMarked
package dev.fanfare.client.errors;

import org.jspecify.annotations.NullMarked;
