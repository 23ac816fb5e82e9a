package dev.fanfare.processor;

import dev.fanfare.events.Action;
import dev.fanfare.events.Field;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Finds the users of an action of any type: the values of its "user" and "target" fields. */
public final class ActionUsers {
  private ActionUsers() {}

  /** Returns a user of {@code action} whose field and name match {@code filter}, or null. */
  public static @Nullable String findUser(Action action, BiPredicate<Field, String> filter) {
    @Nullable String[] found = {null};
    action.fields(
        (field, value) -> {
          if ((field == Field.USER || field == Field.TARGET)
              && value instanceof String user
              && filter.test(field, user)) {
            found[0] = user;
          }
        });
    return found[0];
  }
}
