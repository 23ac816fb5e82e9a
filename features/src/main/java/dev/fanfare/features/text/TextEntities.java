package dev.fanfare.features.text;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.TextFormat;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The mentions, hashtags and URLs of one text. Each list has no duplicates, and is ordered by first
 * occurrence. Every mention and hashtag is a valid name. The order of the components is part of the
 * stored format.
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record TextEntities(List<String> mentions, List<String> hashtags, List<String> urls) {
  public static final TextEntities NONE = new TextEntities(List.of(), List.of(), List.of());

  /**
   * Extracts from {@code text}. Throws {@link Refusal} if it is markup that exceeds a nesting
   * limit.
   */
  public static TextEntities from(String text, TextFormat format) {
    return switch (format) {
      case TEXT -> {
        EntityCollector collector = new EntityCollector();
        collector.addText(text);
        yield collector.toEntities();
      }
      case MARKDOWN -> MarkdownExtractor.extractEntities(text);
      case HTML -> HtmlExtractor.extractEntities(text, UnaryOperator.identity());
    };
  }
}
