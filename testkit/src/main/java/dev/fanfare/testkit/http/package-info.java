/**
 * The HTTP client for all tests. {@link dev.fanfare.testkit.http.ApiClient} sends well-formed
 * requests and opens a {@link dev.fanfare.testkit.http.RawHttpConnection} for byte-exact ones.
 */
@NullMarked
package dev.fanfare.testkit.http;

import org.jspecify.annotations.NullMarked;
