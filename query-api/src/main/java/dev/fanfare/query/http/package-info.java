/** Request parameters, problems, pagination and responses, shared with the gateway. */
@NullMarked
package dev.fanfare.query.http;

import org.jspecify.annotations.NullMarked;
