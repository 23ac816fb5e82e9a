package dev.fanfare.events;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** JSON literals use single quotes, which {@link #toJsonBytes} replaces with double quotes. */
class EventJsonTest {
  static Stream<Arguments> provideEveryType() {
    return Stream.of(
        arguments("'type':'post','user':'u','id':'p'", new Post("u", "p")),
        arguments(
            "'type':'post','user':'u','post':'p','title':'t','content':'c','link':'http://l',"
                + "'group':'g','mentions':['m',7],'up':3,'down':1",
            new Post("u", "p", "t", "c", "http://l", List.of("m", "7"), null, "g", 3L, 1L)),
        arguments("'type':'post.edit','post':'p','title':''", new PostEdit("p").withTitle("")),
        arguments("'type':'post.delete','post':'p'", new PostDelete("p")),
        arguments("'type':'vote','user':'u','post':'p'", new Vote("u", "p", 1)),
        arguments("'type':'VOTE','user':'u','post':'p','value':'-1'", new Vote("u", "p", -1)),
        arguments("'type':'like','user':42,'post':'042'", new Like("42", "042")),
        arguments("'type':'unlike','user':'u','post':'p'", new Unlike("u", "p")),
        arguments("'type':'follow','user':'u','target':'U'", new Follow("u", "U")),
        arguments("'type':'unfollow','user':'u','target':'v'", new Unfollow("u", "v")),
        arguments("'type':'click','topic':'话题','board':null", new Click("话题", "topics", 1)),
        arguments("'type':'click','topic':'t','user':7", new Click("t").withUser("7")),
        arguments("'type':'click','topic':'t','board':'b','count':2.0", new Click("t", "b", 2)),
        arguments(
            "'type':'count','counter':123456789012345678901234567890",
            new Count("123456789012345678901234567890", 1)),
        arguments(
            "'type':'count','counter':'c','by':-9223372036854775808",
            new Count("c", Long.MIN_VALUE)),
        arguments("'type':'cart.add','user':'u','item':'i'", new CartAdd("u", "i", 1)),
        arguments("'type':'cart.set','user':'u','item':'i','quantity':0", new CartSet("u", "i", 0)),
        arguments("'type':'cart.remove','user':'u','item':'i'", new CartRemove("u", "i")),
        arguments("'type':'cart.clear','user':'u'", new CartClear("u")),
        arguments("'type':'lottery.enter','lottery':'l','user':'u'", new LotteryEnter("l", "u")),
        arguments("'type':'lottery.draw','lottery':'l','id':1", new LotteryDraw("l", 1)),
        arguments(
            "'type':'lottery.draw','lottery':'l','id':1,'winners':3,'seed':7,'repeat':true",
            new LotteryDraw("l", 3, "7", true)));
  }

  @ParameterizedTest
  @MethodSource("provideEveryType")
  void everyTypeParsesWithDefaultsAndRoundTrips(String fields, Action expected) {
    Event event = parseEvent("{" + fields + "}");
    assertThat(event.action()).isEqualTo(expected);
    assertThat(event.time()).isNull();
    assertThat(roundTripEvent(event)).isEqualTo(event);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                                     | MALFORMED     | JSON object
          [{'type':'cart.clear','user':'u'}]                     | MALFORMED     | JSON object
          {'type':'cart.clear','user':'u'                        | MALFORMED     | not valid JSON
          {'type':'cart.clear','user':'u'} {}                    | MALFORMED     | trailing JSON
          {'type':'cart.clear','user':'u','user':'v'}            | MALFORMED     | duplicate field "user"
          {'type':'vot'}                                         | UNKNOWN_TYPE  | "vot"
          {'user':'u'}                                           | MISSING_FIELD | "type"
          {'type':'vote','user':'u','post':null}                 | MISSING_FIELD | vote needs "post"
          {'type':'cart.set','user':'u','item':'i'}              | MISSING_FIELD | "quantity"
          {'type':'lottery.draw','lottery':'l'}                  | MISSING_FIELD | "id"
          {'type':'cart.clear','user':''}                        | INVALID_FIELD | "user" is empty
          {'type':'cart.clear','user':'a\\nb'}                   | INVALID_FIELD | control character
          {'type':'cart.clear','user':'\\ud800'}                 | INVALID_FIELD | surrogate
          {'type':'cart.clear','user':1.5}                       | INVALID_FIELD | "user"
          {'type':'cart.clear','user':true}                      | INVALID_FIELD | "user"
          {'type':'cart.clear','user':'u','id':''}               | INVALID_FIELD | "id"
          {'type':'cart.clear','user':'u','time':1e999999999}    | INVALID_FIELD | "time"
          {'type':'follow','user':42,'target':'42'}              | INVALID_FIELD | "target"
          {'type':'vote','user':'u','post':'p','value':2}        | INVALID_FIELD | "value"
          {'type':'click','topic':'t','count':0}                 | INVALID_FIELD | "count"
          {'type':'click','topic':'t','count':1000000001}        | INVALID_FIELD | "count"
          {'type':'click','topic':'t','count':1.5}               | INVALID_FIELD | an integer
          {'type':'click','topic':'t','count':'1.000'}           | INVALID_FIELD | thousands
          {'type':'count','counter':'c','by':9223372036854775808} | INVALID_FIELD | 64 bits
          {'type':'count','counter':'c','by':1e999999999}        | INVALID_FIELD | 64 bits
          {'type':'post','user':'u','post':'p','up':-1}          | INVALID_FIELD | "up"
          {'type':'post.edit','post':'p','link':'javascript:1'}  | INVALID_FIELD | "link"
          {'type':'post.edit','post':'p','link':'http://a\\r\\nb'} | INVALID_FIELD | "link"
          {'type':'post.edit','post':'p','title':['t']}          | INVALID_FIELD | "title"
          {'type':'post.edit','post':'p','mentions':'bo'}        | INVALID_FIELD | "mentions"
          {'type':'post.edit','post':'p','mentions':[null]}      | INVALID_FIELD | "mentions"
          {'type':'post.edit','post':'p','mentions':'[1]] [2'}   | INVALID_FIELD | "mentions"
          {'type':'post.edit','post':'p','data':[]}              | INVALID_FIELD | "data"
          {'type':'post.edit','post':'p','data':'{}] and more'}  | INVALID_FIELD | "data"
          {'type':'post.edit','post':'p','data':{'a':['\\ud800b']}} | INVALID_FIELD | surrogate
          {'type':'lottery.draw','lottery':'l','id':1,'repeat':2} | INVALID_FIELD | "repeat"
          """)
  void rejectionHasCodeAndNamesCause(String json, Code code, String cause) {
    Refusal refusal = assertThrows(Refusal.class, () -> parseEvent(json));
    assertThat(refusal.code()).isEqualTo(code);
    assertThat(refusal.getMessage()).contains(cause).doesNotContainPattern("\\p{Cc}|Source");
  }

  @Test
  void unusedFieldsAreListedAsIgnored() {
    RawEvent rawEvent =
        EventJson.read(toJsonBytes("{'type':'like','user':'u','post':'p','vaule':[1],'by':2}"));
    rawEvent.toEvent(UTC);
    assertThat(rawEvent.listIgnoredFields()).containsExactly("vaule", "by");
  }

  @Test
  void dataPreservesPrecisionAndFieldOrder() {
    String data = "{'z':12345678901234567890123,'a':0.10,'n':[null,{'é':'😀'}]}";
    Event event = roundTripEvent(parseEvent("{'type':'post.edit','post':'p','data':" + data + "}"));
    assertThat(((PostEdit) event.action()).data()).hasToString(data.replace('\'', '"'));
  }

  @Test
  void timeAcceptsAnyJsonNumber() {
    assertThat(parseEvent("{'type':'cart.clear','user':'u','time':1.7145558E9}").time())
        .isEqualTo(Instant.parse("2024-05-01T09:30:00Z"));
    assertThat(parseEvent("{'type':'cart.clear','user':'u','time':1714555800.25}").time())
        .isEqualTo(Instant.parse("2024-05-01T09:30:00.250Z"));
  }

  @Test
  void nameIsLimitedTo512Bytes() {
    assertThat(FieldValidator.findNameError("长".repeat(170) + "ab")).isNull();
    assertThat(FieldValidator.findNameError("长".repeat(171))).isEqualTo("is longer than 512 bytes");
  }

  @Test
  void eventIsLimitedTo64KilobytesOfUtf8() {
    String template = "{'type':'post.edit','post':'p','content':'%s'}";
    String content = "😀".repeat(16_000);
    String largest = content + "x".repeat(65_536 - toJsonBytes(template.formatted(content)).length);
    assertThat(EventJson.write(parseEvent(template.formatted(largest)))).hasSize(65_536);
    assertThat(
            assertThrows(Refusal.class, () -> parseEvent(template.formatted(largest + "x"))).code())
        .isEqualTo(Code.TOO_LARGE);
  }

  @Test
  void nestingIsLimitedTo32Levels() {
    String template = "{'type':'post.edit','post':'p','data':{'a':%s}}";
    String deepest = "[".repeat(30) + "]".repeat(30);
    assertThat(roundTripEvent(parseEvent(template.formatted(deepest))).action().key())
        .isEqualTo("p");
    assertThat(
            assertThrows(Refusal.class, () -> parseEvent(template.formatted("[" + deepest + "]")))
                .code())
        .isEqualTo(Code.TOO_LARGE);
  }

  @Test
  void invalidUtf8IsMalformed() {
    byte[] latin1 = toJsonBytes("{'type':'cart.clear','user':'caf?s'}");
    latin1[latin1.length - 4] = (byte) 0xe9;
    assertThat(assertThrows(Refusal.class, () -> EventJson.read(latin1)).code())
        .isEqualTo(Code.MALFORMED);
  }

  private static Event parseEvent(String json) {
    return EventJson.read(toJsonBytes(json)).toEvent(UTC);
  }

  private static Event roundTripEvent(Event event) {
    return EventJson.read(EventJson.write(event)).toEvent(UTC);
  }

  private static byte[] toJsonBytes(String json) {
    return json.replace('\'', '"').getBytes(UTF_8);
  }

  @Test
  void formatOneKeepsItsTypesAndFields() {
    assertThat(Stream.of(EventType.values()).filter(it -> it.getFirstFormat() == LogFormat.V1))
        .map(EventType::toString)
        .containsExactlyInAnyOrder(
            ("post post.edit post.delete vote like unlike follow unfollow click count cart.add cart.set"
                    + " cart.remove cart.clear lottery.enter lottery.draw")
                .split(" "));
    assertThat(Stream.of(Field.values()).filter(it -> it.getFirstFormat() == LogFormat.V1))
        .map(Field::toString)
        .containsExactlyInAnyOrder(
            ("type id time user post title content link group mentions data up down value target"
                    + " topic board count counter by item quantity lottery winners seed repeat")
                .split(" "));
  }
}
