package dev.fanfare.query.routes;

import dev.fanfare.query.http.RequestParameters;

/**
 * The input of a read route.
 *
 * @param isAnonymous whether the request has no key and is admitted only by {@code --public-reads}
 */
record QueryRequest(RequestParameters parameters, boolean isAnonymous) {}
