/** Reads of users, their relations, activity and notifications. */
@NullMarked
package dev.fanfare.client.users;

import org.jspecify.annotations.NullMarked;
