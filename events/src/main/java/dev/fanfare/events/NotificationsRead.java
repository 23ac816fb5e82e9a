package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Marks the notifications of {@code user} as read, up to the event's time. */
public record NotificationsRead(String user) implements Action {
  public NotificationsRead {
    FieldValidator.validateName(Field.USER, user);
  }

  @Override
  public EventType type() {
    return EventType.NOTIFICATIONS_READ;
  }

  @Override
  public String key() {
    return user;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.USER, user);
  }
}
