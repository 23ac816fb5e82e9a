package dev.fanfare.features.posts;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.JsonNode;
import dev.fanfare.events.Action;
import dev.fanfare.events.Field;
import dev.fanfare.events.Json;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostEdit;
import dev.fanfare.features.api.TimestampedEvent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The stored fields of a post, without those in its key and its {@link PostState}. A value is a
 * string, a list of names, or the unparsed JSON of an object.
 *
 * @param values the current values, indexed as {@code STORED_FIELDS}, without trailing nulls
 * @param edits one entry for each field that has been edited
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record PostFields(List<@Nullable Object> values, List<FieldEdit> edits) {
  /** A field's index is part of the stored format: add new fields at the end. */
  private static final List<Field> STORED_FIELDS =
      List.of(
          Field.TITLE,
          Field.CONTENT,
          Field.LINK,
          Field.DATA,
          Field.FORMAT,
          Field.MENTIONS,
          Field.UP,
          Field.DOWN,
          Field.GROUPS,
          Field.GROUP);

  private static final int OBJECT_OVERHEAD_BYTES = 48;

  /**
   * The history of one field.
   *
   * @param timeMillis the event time of the field's latest edit
   * @param original the value as first sent, for duplicate detection
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record FieldEdit(int index, long timeMillis, @Nullable Object original) {}

  /**
   * Returns the fields of a new post. A {@code group} without {@code groups} is stored only in its
   * state.
   */
  public static PostFields of(Post post) {
    List<@Nullable Object> values = new ArrayList<>(4);
    forEachStoredField(
        post,
        (index, value) -> {
          if (post.groups() != null || STORED_FIELDS.get(index) != Field.GROUP) {
            setValue(values, index, value);
          }
        });
    return new PostFields(values, List.of());
  }

  /** Returns the {@code group} with which the post was first sent. */
  public @Nullable String getOriginalGroup(PostState state) {
    return getNames(Field.GROUPS) == null ? state.getFirstGroup() : getText(Field.GROUP);
  }

  /**
   * Returns a copy that stores the original {@code group}, before an edit replaces it in {@code
   * state}.
   */
  PostFields withOriginalGroup(PostState state) {
    String group = getOriginalGroup(state);
    if (group == null) {
      return this;
    }
    List<@Nullable Object> newValues = new ArrayList<>(values);
    setValue(newValues, STORED_FIELDS.indexOf(Field.GROUP), group);
    return new PostFields(newValues, edits);
  }

  /** Returns a copy with each field of {@code event} that has no later edit. */
  public PostFields withEdit(TimestampedEvent<PostEdit> event) {
    PostEdit edit = event.action();
    long timeMillis = event.timeMillis();
    List<@Nullable Object> newValues = new ArrayList<>(values);
    List<FieldEdit> newEdits = new ArrayList<>(edits);
    forEachStoredField(
        edit,
        (index, value) -> {
          FieldEdit latest = findEdit(index);
          if (latest == null || event.supersedes(latest.timeMillis())) {
            newEdits.removeIf(entry -> entry.index() == index);
            newEdits.add(new FieldEdit(index, timeMillis, getOriginalValue(index)));
            setValue(newValues, index, value);
          }
        });
    newEdits.sort(Comparator.comparingInt(FieldEdit::index));
    return new PostFields(newValues, newEdits);
  }

  public @Nullable String getText(Field field) {
    return (String) getValue(STORED_FIELDS.indexOf(field));
  }

  /** Returns the text with which the post was first sent. */
  public @Nullable String getOriginalText(Field field) {
    return (String) getOriginalValue(STORED_FIELDS.indexOf(field));
  }

  @SuppressWarnings("unchecked") // Every stored list is a list of names.
  public @Nullable List<String> getNames(Field field) {
    return (List<String>) getValue(STORED_FIELDS.indexOf(field));
  }

  public byte @Nullable [] getJson(Field field) {
    return (byte[]) getValue(STORED_FIELDS.indexOf(field));
  }

  /**
   * Returns true if the post was first sent with {@code value}, as an event has it, in {@code
   * field}.
   */
  public boolean matchesOriginal(Field field, Object value) {
    Object original = getOriginalValue(STORED_FIELDS.indexOf(field));
    // Equal JSON objects may list their keys in different orders.
    return Objects.deepEquals(original, toStoredValue(value))
        || (original instanceof byte[] json && Json.read(json, JsonNode.class).equals(value));
  }

  int estimateHeapBytes() {
    int bytes = estimateHeapBytes(values);
    for (FieldEdit edit : edits) {
      bytes += OBJECT_OVERHEAD_BYTES + estimateHeapBytes(edit.original());
    }
    return bytes;
  }

  /** Returns the approximate heap size of a stored value or of a list of them. */
  static int estimateHeapBytes(@Nullable Object value) {
    int bytes = OBJECT_OVERHEAD_BYTES;
    if (value instanceof String text) {
      bytes += 2 * text.length();
    } else if (value instanceof byte[] json) {
      bytes += json.length;
    } else if (value instanceof List<?> list) {
      for (int i = 0; i < list.size(); i++) {
        bytes += estimateHeapBytes(list.get(i));
      }
    }
    return bytes;
  }

  private @Nullable Object getValue(int index) {
    return index < values.size() ? values.get(index) : null;
  }

  private @Nullable Object getOriginalValue(int index) {
    FieldEdit edit = findEdit(index);
    return edit == null ? getValue(index) : edit.original();
  }

  private @Nullable FieldEdit findEdit(int index) {
    return edits.stream().filter(edit -> edit.index() == index).findFirst().orElse(null);
  }

  private static void forEachStoredField(Action action, BiConsumer<Integer, Object> fieldHandler) {
    action.fields(
        (field, value) -> {
          if (value != null && STORED_FIELDS.contains(field)) {
            fieldHandler.accept(STORED_FIELDS.indexOf(field), value);
          }
        });
  }

  private static void setValue(List<@Nullable Object> values, int index, Object value) {
    while (values.size() <= index) {
      values.add(null);
    }
    values.set(index, toStoredValue(value));
  }

  private static Object toStoredValue(Object value) {
    if (value instanceof JsonNode) {
      return Json.write(value);
    }
    return value instanceof List ? value : value.toString();
  }
}
