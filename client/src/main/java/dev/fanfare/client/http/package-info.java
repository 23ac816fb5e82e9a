/** Sends requests and parses responses. Applications do not use this package directly. */
@NullMarked
package dev.fanfare.client.http;

import org.jspecify.annotations.NullMarked;
