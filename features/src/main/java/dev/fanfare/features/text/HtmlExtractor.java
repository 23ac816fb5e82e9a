package dev.fanfare.features.text;

import dev.fanfare.events.Code;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Refusal;
import java.util.Iterator;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;
import org.jsoup.parser.Tag;
import org.jsoup.select.NodeVisitor;
import org.jspecify.annotations.Nullable;

/** Extracts the entities of HTML from its visible text and its {@code a} elements. */
final class HtmlExtractor implements NodeVisitor {
  /** Code, and elements whose content a browser does not display as text. */
  private static final Set<String> OMITTED_TAGS =
      Set.of(
          "code",
          "pre",
          "kbd",
          "samp",
          "tt",
          "xmp",
          "head",
          "title",
          "script",
          "style",
          "template",
          "textarea",
          "iframe",
          "noscript",
          "noembed",
          "noframes");

  /** The parser adds {@code html} and {@code body} above the content. */
  private static final int IMPLIED_DEPTH = 2;

  /** An allowance for the elements that the parser adds to even the shortest content. */
  private static final int MAX_IMPLIED_ELEMENTS = 16;

  private final VisibleText visibleText = new VisibleText();
  private final UnaryOperator<String> destinationResolver;
  private @Nullable Element omittedElement;

  private HtmlExtractor(UnaryOperator<String> destinationResolver) {
    this.destinationResolver = destinationResolver;
  }

  /**
   * Throws {@link Refusal} if {@code html} exceeds a nesting limit.
   *
   * @param destinationResolver maps an {@code href} to the link's destination
   */
  static TextEntities extractEntities(String html, UnaryOperator<String> destinationResolver) {
    HtmlExtractor extractor = new HtmlExtractor(destinationResolver);
    parseDocument(html).traverse(extractor);
    return extractor.visibleText.toEntities();
  }

  /**
   * HTML copies each unclosed formatting element, with its attributes, into every later paragraph,
   * so the tree can be far larger than its source. Parsing stops as soon as it is.
   */
  private static Element parseDocument(String html) {
    // jsoup flattens what is deeper than its own limit, so that limit must exceed the one to
    // detect.
    Parser parser = Parser.htmlParser().setMaxDepth(IMPLIED_DEPTH + Limits.MAX_MARKUP_DEPTH + 2);
    try (StreamParser stream = new StreamParser(parser).parse(html, "")) {
      int remainingNodeCount = html.length() + MAX_IMPLIED_ELEMENTS;
      for (Iterator<Element> elements = stream.iterator(); elements.hasNext(); ) {
        remainingNodeCount -= 1 + elements.next().attributesSize();
        if (remainingNodeCount < 0) {
          throw new Refusal(
              Code.TOO_LARGE,
              "\"content\" expands to more HTML elements and attributes than it has characters; close its nested formatting tags");
        }
      }
      return stream.document();
    }
  }

  @Override
  public void head(Node node, int depth) {
    if (node instanceof Element element) {
      VisibleText.checkDepth(depth - IMPLIED_DEPTH);
      if (omittedElement == null) {
        startElement(element);
      }
    } else if (node instanceof TextNode text && omittedElement == null) {
      visibleText.appendText(text.getWholeText());
    }
  }

  private void startElement(Element element) {
    if (OMITTED_TAGS.contains(element.normalName()) || element.hasAttr("hidden")) {
      omittedElement = element;
      visibleText.appendBreak();
    } else if (element.nameIs("a")) {
      visibleText.startLink();
    } else if (separatesWords(element)) {
      visibleText.appendBreak();
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Nodes are compared by identity.
  public void tail(Node node, int depth) {
    if (node == omittedElement) {
      omittedElement = null;
    } else if (omittedElement == null && node instanceof Element element) {
      if (element.nameIs("a")) {
        visibleText.endLink(destinationResolver.apply(element.attr("href")));
      } else if (separatesWords(element)) {
        visibleText.appendBreak();
      }
    }
  }

  private static boolean separatesWords(Element element) {
    return element.isBlock()
        || element.tag().is(Tag.TextBoundary)
        || element.nameIs("br")
        || element.nameIs("img");
  }
}
