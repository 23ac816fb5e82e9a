package dev.fanfare.events;

import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Permanently removes {@code post} from all query results. */
public record PostDelete(String post) implements Action {
  public PostDelete {
    FieldValidator.validateName(Field.POST, post);
  }

  @Override
  public EventType type() {
    return EventType.POST_DELETE;
  }

  @Override
  public String key() {
    return post;
  }

  @Override
  public void fields(BiConsumer<Field, @Nullable Object> out) {
    out.accept(Field.POST, post);
  }
}
