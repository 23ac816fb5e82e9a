package dev.fanfare.features.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.fanfare.events.Code;
import dev.fanfare.events.Limits;
import dev.fanfare.events.Refusal;
import dev.fanfare.events.TextFormat;
import java.lang.management.ManagementFactory;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MarkupExtractionTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '§',
      textBlock =
          """
      ```\\n#pragma once\\n```\\n`@Inject` #a`b`c      => #a
      x\\n\\n    #indented @code                       =>
      § #tag **@bo** ~~@cy~~ #br*ead* &#35;entity§     => @bo @cy #tag #bread #entity
      [#t](http://a.example/?a=1&amp;b "@title") http://b.example => #t http://a.example/?a=1&b http://b.example
      ![#alt](http://a.example/i.png) [x](/relative) [y](javascript:z) =>
      [a.example/@bo#top](https://a.example/@bo#top) <http://b.example/#x> => https://a.example/@bo#top http://b.example/#x
      [r] @bo\\n\\n[r]: <http://a.example/a b>\\n[u]: http://unused.example => @bo http://a.example/a%20b
      a <code>#no</code> <!-- @no --> [#yes](http://a.example/ü) ~~#del~~ => #yes #del http://a.example/ü
      <div title="#no">\\n#yes <a href="http://a.example">x</a></div> => #yes http://a.example
      - @bo\\n- cy\\n\\n> #a\\nb                        => @bo #a
      """)
  void extractsFromMarkdown(String content, String expected) {
    assertThat(describeEntities(content.replace("\\n", "\n"), TextFormat.MARKDOWN))
        .isEqualTo(Objects.toString(expected, ""));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '§',
      textBlock =
          """
      <a href="https://video.example/w?v=k3&amp;t=40">clip</a> => https://video.example/w?v=k3&t=40
      <a href="https://town.example/tags/bread" rel="tag">#<span>bread</span></a>s => #bread https://town.example/tags/bread
      a #<a href="/t">tag</a><a>@bo</a><a>@cy</a>     => @bo @cy #tag
      <p>#a</p><p>b @c<br>d</p><table><td>#e<td>f</table> => @c #a #e
      <p style="color:#fff" title="@no">&#64;bo caf&eacute; #caf&eacute;</p> => @bo #café
      <pre>#a <a href="http://a.example">b</a></pre><script>@c</script><style>#d{}</style><p hidden>#e<!-- #f --> =>
      <a href="https://www.a.example/@bo/long"><span>a.example/@bo/l</span>…</a> => https://www.a.example/@bo/long
      <a href="https://a.example/%E4%B8%AD#x">https://a.example/中#x</a> => https://a.example/%E4%B8%AD#x
      http://a.example <a href=" http://b.example ">http://c.example</a> => http://a.example http://c.example http://b.example
      <img src="http://a.example/i.png" alt="#no"><a href="mailto:bo@a.example">x</a> =>
      """)
  void extractsFromHtml(String content, String expected) {
    assertThat(describeEntities(content, TextFormat.HTML))
        .isEqualTo(Objects.toString(expected, ""));
  }

  @ParameterizedTest
  @CsvSource({
    "HTML, <div>, '', 0",
    "HTML, <span>, '', 0",
    "MARKDOWN, >, '', 1",
    "MARKDOWN, '**a ', ' a**', 1",
    "MARKDOWN, <div>, '', 0"
  })
  void nestingPastTheLimitIsRejected(
      TextFormat format, String open, String close, int paragraphDepth) {
    IntFunction<String> nest = depth -> open.repeat(depth) + "#tag" + close.repeat(depth);
    int maxDepth = Limits.MAX_MARKUP_DEPTH - paragraphDepth;
    assertThat(describeEntities(nest.apply(maxDepth), format)).isEqualTo("#tag");
    for (int depth : new int[] {maxDepth + 1, 60_000 / (open + close).length()}) {
      assertThatThrownBy(() -> TextEntities.from(nest.apply(depth), format))
          .isInstanceOfSatisfying(
              Refusal.class, e -> assertThat(e.code()).isEqualTo(Code.TOO_LARGE))
          .hasMessageContaining("100 levels");
    }
  }

  @Test
  void expandingMarkupAllocatesLittle() {
    String references =
        "[a.b]: http://a.example/" + "x".repeat(30_000) + "\n\n" + "[a.b] ![a.b] ".repeat(2000);
    String attributes = IntStream.range(0, 300).mapToObj(i -> " a" + i).collect(joining());
    String unclosedTags =
        IntStream.range(0, 12).mapToObj(i -> "<b id=" + i + attributes + ">").collect(joining());
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long startBytes = threads.getCurrentThreadAllocatedBytes();
    assertThat(TextEntities.from(references, TextFormat.MARKDOWN).urls()).hasSize(1);
    assertThat(TextEntities.from(references + "<br>", TextFormat.MARKDOWN).urls()).hasSize(1);
    assertThatThrownBy(
            () -> TextEntities.from("<p>" + unclosedTags + "<p>x".repeat(10_000), TextFormat.HTML))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("expands");
    assertThat(threads.getCurrentThreadAllocatedBytes() - startBytes).isLessThan(40_000_000);
  }

  @Test
  void randomMarkupYieldsOnlyValidEntities() {
    String[] tokens =
        ("http://|https://a.example|/|?|=|&|#|@|.|*|**|_|~~| |\n|a|İ|\u0307|中|。|・|😀|[|](|)|`|<|>|<a href=|\""
                + "|</a>|<p>|<b>|<table>|<svg>|&#xD800;|&#1;|&#x85;|%|\u00a0")
            .split("\\|", -1);
    Random random = new Random(1);
    for (int i = 0; i < 3000; i++) {
      String text =
          random.ints(16, 0, tokens.length).mapToObj(index -> tokens[index]).collect(joining());
      assertThatCode(() -> TextFuzzer.fuzzerTestOneInput(text.getBytes(UTF_8)))
          .as(text)
          .doesNotThrowAnyException();
    }
  }

  private static String describeEntities(String content, TextFormat format) {
    TextEntities entities = TextEntities.from(content, format);
    return Stream.of(
            entities.mentions().stream().map(name -> "@" + name),
            entities.hashtags().stream().map(tag -> "#" + tag),
            entities.urls().stream())
        .flatMap(stream -> stream)
        .collect(joining(" "));
  }
}
