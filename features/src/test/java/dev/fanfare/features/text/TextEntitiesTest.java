package dev.fanfare.features.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.TextFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextEntitiesTest {

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          hello @Bo_1, and @bo_1!           => Bo_1|bo_1
          @jean-luc- @a--b @-x              => jean-luc|a--b
          谢谢@张三@李四：好                => 张三|李四
          ＠たろう @अनिल                    => たろう|अनिल
          @42 @42                           => 42
          write to bo@example.com or 7@cy   =>
          https://example.com/@bo @cy       => cy
          ftp://bo:@example.com/            =>
          @ alone                           =>
          Thanks @mira.kovac, well done     => mira.kovac
          @bo. @cy...yes @di.               => bo|cy|di
          cc @lena@social.example please    => lena@social.example
          @lena@my-town.example. @bo@cy     => lena@my-town.example|bo
          @lena@bücher.example你好          => lena@bücher.example
          @علی\u200cرضا @bo\u200d          => علی\u200cرضا|bo
          @jose\u0301 @jos\u00e9           => jos\u00e9
          andré@example.com                 =>
          """)
  void extractsMentions(String text, String expected) {
    assertThat(extractEntities(text).mentions()).isEqualTo(splitValues(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          a #Java, #JAVA and #snake_case.     => java|snake_case
          今天#春节 快乐#大家好               => 春节 快乐
          `#one #two`                         => one|two
          `#一##二#三`                        => 一|二
          ＃Ｒｅｄｉｓ７ #ｶﾞｲﾄﾞ               => redis7|ガイド
          bus #42 and #2024# and #4x4         => 4x4
          no #1#fan                           => fan
          `#rust feels faster than C# today`  => rust
          `#ΟΔΟΣ #οδος`                       => οδος
          `#sea#sun#sand#surf`                 => sea|sun|sand|surf
          é #new phone#发布 #a b#             => new phone|a
          `#새 해# #ラーメン 部#`             => 새 해|ラーメン 部
          `#İzmir #izmir #I\u0307ZMIR #i\u0307zmir` => izmir
          `#J\u030c #\u01f0`                  => \u01f0
          a #col·lecció #开心～               => col·lecció|开心
          a #हिन्दी                           => हिन्दी
          https://example.com/#top #end       => end
          a #see https://example.com/ too#    => see
          it&#x27;s # nothing #️⃣              =>
          """)
  void extractsHashtags(String text, String expected) {
    assertThat(extractEntities(text).hashtags()).isEqualTo(splitValues(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          see http://a.example/x?y=1#z.             => http://a.example/x?y=1#z
          (HTTPS://a.example/f_(x)), then           => HTTPS://a.example/f_(x)
          [text](http://localhost:8080/a)!          => http://localhost:8080/a
          看http://a.example/1。还有（http://b.example/2），好 => http://a.example/1|http://b.example/2
          “http://a.example/q”…                     => http://a.example/q
          点http://a.example/Ab3了解http://b.example😀 => http://a.example/Ab3|http://b.example
          https://a.example/wiki/中文！             => https://a.example/wiki/中文
          https://a.example/café                    => https://a.example/café
          https://a.example/Acme_Inc./.             => https://a.example/Acme_Inc./
          look...http://a.example                   => http://a.example
          https://ja.example.org/wiki/第3回選手権 を見た => https://ja.example.org/wiki/第3回選手権
          http://a.example/2024年/x?a名=1号&q=第3回 => http://a.example/2024年/x?a名=1号&q=第3回
          http://a.example/x?q=abc然后              => http://a.example/x?q=abc
          http://a.example/x?真的吗 http://a.example/y,然后 => http://a.example/x|http://a.example/y
          http://a.example了解/详情 https://例え.jpを見た => http://a.example|https://例え.jp
          http://a.example/中文、b/c http://a.example/中〜 => http://a.example/中文|http://a.example/中
          http://a.example/ジョン・レノン・次       => http://a.example/ジョン・レノン
          Sign up: **https://club.example/join**    => https://club.example/join
          _http://a.example/a_(b)_, ~~http://b.example.~~ => http://a.example/a_(b)|http://b.example
          **see _http://a.example/x_**!             => http://a.example/x
          看**http://a.example/中**和**http://b.example/_** => http://a.example/中|http://b.example/_
          *a* b_c http://a.example/* http://a.example/x_ => http://a.example/*|http://a.example/x_
          ftp://a.example git+https://a.example     =>
          http:// http://. http:///x a.example      =>
          """)
  void extractsUrls(String text, String expected) {
    assertThat(extractEntities(text).urls()).isEqualTo(splitValues(expected));
  }

  @Test
  void closedHashtagIsLimitedTo64Characters() {
    String maxLengthName = "a " + "𠀀".repeat(62);
    assertThat(extractEntities("#" + maxLengthName + "#").hashtags())
        .containsExactly(maxLengthName);
    assertThat(extractEntities("#" + maxLengthName + "b#").hashtags()).containsExactly("a");
  }

  @Test
  void entitiesExceedingMaxNameLengthAreOmitted() {
    String maxLengthName = "a".repeat(512);
    assertThat(extractEntities("@" + maxLengthName + " #" + maxLengthName))
        .isEqualTo(new TextEntities(List.of(maxLengthName), List.of(maxLengthName), List.of()));
    assertThat(extractEntities("@b" + maxLengthName + " #b" + maxLengthName))
        .isEqualTo(new TextEntities(List.of(), List.of(), List.of()));
  }

  @Test
  void longRunsOfMixedWidthDoNotOverflowTheStack() {
    String run = "a𠀀-".repeat(20_000);
    TextEntities entities =
        extractEntities(
            "@" + run + " #" + run.replace("-", "") + " http://x/" + "é𝒂".repeat(20_000));
    assertThat(entities.mentions()).isEmpty();
    assertThat(entities.hashtags()).isEmpty();
    assertThat(entities.urls()).hasSize(1);
  }

  private static TextEntities extractEntities(String content) {
    return TextEntities.from(content, TextFormat.TEXT);
  }

  private static List<String> splitValues(String joined) {
    return joined == null ? List.of() : List.of(joined.split("\\|"));
  }
}
