package dev.fanfare.features.text;

import dev.fanfare.events.Limits;
import dev.fanfare.events.Refusal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.strikethrough.StrikethroughExtension;
import org.commonmark.node.Delimited;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;

/** Extracts the entities of CommonMark with strikethrough from its visible text and its links. */
final class MarkdownExtractor {
  private static final List<Extension> EXTENSIONS = List.of(StrikethroughExtension.create());

  /**
   * The parser flattens what is deeper than its own limits, so they must exceed the one to detect.
   */
  private static final Parser PARSER =
      Parser.builder()
          .extensions(EXTENSIONS)
          .maxOpenBlockParsers(Limits.MAX_MARKUP_DEPTH + 2)
          .maxInlineNesting(Limits.MAX_MARKUP_DEPTH + 2)
          .build();

  private static final HtmlRenderer RENDERER =
      HtmlRenderer.builder().extensions(EXTENSIONS).build();

  private final List<Link> links = new ArrayList<>();
  private boolean hasRawHtml;

  private MarkdownExtractor() {}

  /** Throws {@link Refusal} if {@code markdown} exceeds a nesting limit. */
  static TextEntities extractEntities(String markdown) {
    Node document = PARSER.parse(markdown);
    MarkdownExtractor extractor = new MarkdownExtractor();
    extractor.prepareChildren(document, 0);
    if (extractor.hasRawHtml) {
      return extractor.extractAsHtml(document);
    }
    VisibleText visibleText = new VisibleText();
    appendChildren(document, visibleText);
    return visibleText.toEntities();
  }

  /** Checks the depth, records the links and any raw HTML, and clears the attributes of images. */
  private void prepareChildren(Node parent, int depth) {
    VisibleText.checkDepth(depth);
    for (Node node = parent.getFirstChild(); node != null; node = node.getNext()) {
      hasRawHtml |= node instanceof HtmlInline || node instanceof HtmlBlock;
      if (node instanceof Link link) {
        links.add(link);
      } else if (node instanceof Image image) {
        image.setDestination("");
        image.setTitle(null);
      }
      if (node.getFirstChild() != null) {
        prepareChildren(node, depth + 1);
      }
    }
  }

  /**
   * Reads the rendered document, since raw HTML can turn any Markdown into code or a link. Links
   * are rendered with short placeholders: thousands of them may refer to one long definition.
   */
  private TextEntities extractAsHtml(Node document) {
    Map<String, String> destinationsByPlaceholder = new HashMap<>();
    for (Link link : links) {
      String placeholder = "markdown-link:" + destinationsByPlaceholder.size();
      destinationsByPlaceholder.put(placeholder, link.getDestination());
      link.setDestination(placeholder);
      link.setTitle(null);
    }
    return HtmlExtractor.extractEntities(
        RENDERER.render(document), href -> destinationsByPlaceholder.getOrDefault(href, href));
  }

  private static void appendChildren(Node parent, VisibleText visibleText) {
    for (Node node = parent.getFirstChild(); node != null; node = node.getNext()) {
      if (node instanceof Text text) {
        visibleText.appendText(text.getLiteral());
      } else if (node instanceof Link link) {
        visibleText.startLink();
        appendChildren(link, visibleText);
        visibleText.endLink(link.getDestination());
      } else if (node instanceof Delimited) {
        appendChildren(node, visibleText);
      } else {
        // Code has no children, and those of an image are its alt attribute.
        if (!(node instanceof Image)) {
          appendChildren(node, visibleText);
        }
        visibleText.appendBreak();
      }
    }
  }
}
