package dev.fanfare.features.posts;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.fanfare.events.Field;
import dev.fanfare.events.Post;
import dev.fanfare.events.PostEdit;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.Settings;
import dev.fanfare.events.TextFormat;
import dev.fanfare.features.api.TimestampedEvent;
import dev.fanfare.features.text.TextEntities;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The large, rarely updated part of a live post. Entities are stored for each field, so that an
 * edit extracts only from the fields that it changes. The order of the components is part of the
 * stored format.
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record PostBody(
    PostFields fields, TextEntities titleEntities, TextEntities contentEntities) {

  /** The body before a post's creation and after its deletion. */
  public static final PostBody EMPTY =
      new PostBody(new PostFields(List.of(), List.of()), TextEntities.NONE, TextEntities.NONE);

  /** Throws {@link Refusal} if the content of {@code post} exceeds a nesting limit. */
  public static PostBody of(Post post, Settings settings) {
    PostFields fields = PostFields.of(post);
    return new PostBody(
        fields,
        extractTitleEntities(fields, settings),
        extractEntities(post.content(), resolveFormat(fields.getText(Field.FORMAT), settings)));
  }

  /**
   * Returns a copy with {@code edit} applied, and with new entities for each text that changed.
   *
   * <p>Throws {@link Refusal} if the edit's content exceeds a nesting limit in the edit's format
   * or, if it has none, in the post's original format. Other edits are not consulted, because a
   * rejection must not depend on arrival order; content that one of them makes too deep has no
   * entities.
   */
  public PostBody withEdit(TimestampedEvent<PostEdit> event, Settings settings) {
    PostEdit edit = event.action();
    TextFormat editFormat =
        resolveFormat(
            Objects.toString(edit.format(), fields.getOriginalText(Field.FORMAT)), settings);
    TextEntities editEntities = extractEntities(edit.content(), editFormat);
    PostFields edited = fields.withEdit(event);
    String content = edited.getText(Field.CONTENT);
    TextFormat format = resolveFormat(edited.getText(Field.FORMAT), settings);
    TextEntities newContentEntities;
    if (hasSameText(edited, Field.CONTENT) && hasSameText(edited, Field.FORMAT)) {
      newContentEntities = contentEntities;
    } else if (format == editFormat && Objects.equals(content, edit.content())) {
      newContentEntities = editEntities;
    } else {
      newContentEntities = extractEntitiesOrNone(content, format);
    }
    return new PostBody(
        edited,
        hasSameText(edited, Field.TITLE) ? titleEntities : extractTitleEntities(edited, settings),
        newContentEntities);
  }

  /** Returns a copy that keeps the post's original {@code group}, for duplicate detection. */
  public PostBody withOriginalGroup(PostState state) {
    return new PostBody(fields.withOriginalGroup(state), titleEntities, contentEntities);
  }

  private boolean hasSameText(PostFields other, Field field) {
    return Objects.equals(fields.getText(field), other.getText(field));
  }

  /** Returns the format named {@code label} or the default one, or null if extraction is off. */
  private static @Nullable TextFormat resolveFormat(@Nullable String label, Settings settings) {
    TextFormat defaultFormat = settings.getTextFormat();
    return label == null || defaultFormat == null ? defaultFormat : TextFormat.fromLabel(label);
  }

  private static TextEntities extractTitleEntities(PostFields fields, Settings settings) {
    return extractEntities(
        fields.getText(Field.TITLE), settings.getTextFormat() == null ? null : TextFormat.TEXT);
  }

  private static TextEntities extractEntities(@Nullable String text, @Nullable TextFormat format) {
    return text == null || format == null ? TextEntities.NONE : TextEntities.from(text, format);
  }

  private static TextEntities extractEntitiesOrNone(
      @Nullable String text, @Nullable TextFormat format) {
    try {
      return extractEntities(text, format);
    } catch (Refusal tooDeep) {
      return TextEntities.NONE;
    }
  }

  /**
   * Returns the {@code mentions} field if the post has it, and the extracted mentions otherwise.
   */
  public EntityLists listMentions() {
    List<String> provided = fields.getNames(Field.MENTIONS);
    return provided == null
        ? new EntityLists(titleEntities.mentions(), contentEntities.mentions(), List.of())
        : new EntityLists(List.of(), List.of(), provided);
  }

  public EntityLists listHashtags() {
    return new EntityLists(titleEntities.hashtags(), contentEntities.hashtags(), List.of());
  }

  public EntityLists listUrls() {
    String link = fields.getText(Field.LINK);
    return new EntityLists(
        titleEntities.urls(), contentEntities.urls(), link == null ? List.of() : List.of(link));
  }

  int estimateHeapBytes() {
    return fields.estimateHeapBytes()
        + estimateHeapBytes(titleEntities)
        + estimateHeapBytes(contentEntities);
  }

  private static int estimateHeapBytes(TextEntities entities) {
    return PostFields.estimateHeapBytes(entities.mentions())
        + PostFields.estimateHeapBytes(entities.hashtags())
        + PostFields.estimateHeapBytes(entities.urls());
  }
}
