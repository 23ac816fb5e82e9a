package dev.fanfare.gateway;

import static dev.fanfare.testkit.http.ApiClient.toDoubleQuotes;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.events.Topic;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import dev.fanfare.testkit.http.RawHttpConnection;
import io.cloudevents.CloudEvent;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.cloudevents.http.HttpMessageFactory;
import io.cloudevents.jackson.JsonFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Tests the responses of {@code POST /v1/events} and the records that it writes to Kafka. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class EventsTest {
  private static final String POST_EVENTS = "POST /v1/events";
  private static final String FIRST_CLICK =
      "{'type':'click','topic':'话题 + 1%','board':'b','count':1}";
  private static final String SECOND_CLICK = "{'type':'click','topic':'b','board':'b','count':2}";

  private final RawHttpConnection client =
      ApiClient.of(GatewayFixture.UNAUTHENTICATED_GATEWAY.port()).openRawConnection();
  private final Consumer<byte[], byte[]> consumer =
      GatewayFixture.EVENT_LOG.getKafkaAccess().createConsumer(Map.of("fetch.max.wait.ms", 10));
  private final List<TopicPartition> partitions =
      List.of(getFirstPartition(Topic.CLICKS), getFirstPartition(Topic.POSTS));

  private static TopicPartition getFirstPartition(Topic topic) {
    return new TopicPartition(GatewayFixture.EVENT_LOG.getNamespace().topic(topic), 0);
  }

  @BeforeEach
  void seekToEndOffsets() {
    consumer.assign(partitions);
    consumer.endOffsets(partitions).forEach(consumer::seek);
  }

  @AfterAll
  void closeClients() {
    client.close();
    consumer.close();
  }

  /**
   * Returns the record values after the consumer's position, with single quotes for double quotes.
   */
  private List<String> pollNewRecords() {
    List<String> records = new ArrayList<>();
    var endOffsets = consumer.endOffsets(partitions);
    while (partitions.stream()
        .anyMatch(partition -> consumer.position(partition) < endOffsets.get(partition))) {
      consumer
          .poll(Duration.ofMillis(20))
          .forEach(record -> records.add(new String(record.value(), UTF_8).replace('"', '\'')));
    }
    return records;
  }

  static byte[] compressWithGzip(byte[] uncompressed) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(compressed)) {
      out.write(uncompressed);
    }
    return compressed.toByteArray();
  }

  private void assertBothClicksAccepted(ApiResponse response) {
    assertThat(response.body())
        .isEqualTo(toDoubleQuotes("{'accepted':2,'rejected':[],'posts':[],'ignored':[]}"));
    assertThat(response.status()).isEqualTo(202);
    assertThat(pollNewRecords()).containsExactly(FIRST_CLICK, SECOND_CLICK);
  }

  @Test
  void everyCurlUploadEncodingProducesTheSameRecords() throws IOException {
    String lines = toDoubleQuotes("\uFEFF" + FIRST_CLICK + "\r\n" + SECOND_CLICK + "\r\n");
    String formContentType = "Content-Type: application/x-www-form-urlencoded";
    assertBothClicksAccepted(client.sendJson(POST_EVENTS, lines, formContentType));
    assertBothClicksAccepted(
        client.sendJson(POST_EVENTS, FIRST_CLICK + SECOND_CLICK, formContentType));
    assertBothClicksAccepted(
        client.sendJson(POST_EVENTS, URLEncoder.encode(lines, UTF_8), formContentType));
    assertBothClicksAccepted(
        client.sendJson(
            POST_EVENTS,
            "[" + FIRST_CLICK + "," + SECOND_CLICK + "]",
            "Content-Type: application/json"));
    assertBothClicksAccepted(
        client.sendBytes(
            POST_EVENTS, compressWithGzip(lines.getBytes(UTF_8)), "Content-Encoding: gzip"));
    assertBothClicksAccepted(
        client.sendBytes(POST_EVENTS, compressWithGzip(lines.getBytes(UTF_8))));
    assertBothClicksAccepted(
        client.sendJson(
            POST_EVENTS,
            "--xx\r\nContent-Disposition: form-data; name=f\r\n\r\n" + lines + "\r\n--xx--\r\n",
            "Content-Type: multipart/form-data; boundary=xx"));

    byte[] body = lines.getBytes(UTF_8);
    client.writeHead(POST_EVENTS, "Expect: 100-continue", "Transfer-Encoding: chunked");
    assertThat(client.readResponse().status()).isEqualTo(100);
    client.write("%x\r\n%s\r\n0\r\n\r\n".formatted(body.length, lines).getBytes(UTF_8));
    assertBothClicksAccepted(client.readResponse());
  }

  @Test
  void invalidEventsAreRejectedWithTheirCodesAndValidEventsAreAccepted() {
    ApiResponse response =
        client.sendJson(
            POST_EVENTS,
            String.join(
                "\n",
                "{'type':'vote','user':'ana','psot':'p'}",
                FIRST_CLICK,
                "{'type':'click','topic':'cut",
                "{'type':'tap'}",
                "{'type':'click','topic':'t','count':0}",
                "{'type':'click','topic':'t','time':'2999-01-01'}",
                "{'type':'post','user':'u','content':'" + "x".repeat(70_000) + "'}",
                "{'type':'post','user':'u','data':{'a':" + "[".repeat(40) + "]".repeat(40) + "}}",
                SECOND_CLICK.replace("}", ",'vaule':1,'item':'i'}")));
    assertThat(response.status()).isEqualTo(202);
    assertThat(response.parseJson().get("rejected"))
        .map(rejection -> rejection.get("index") + " " + rejection.get("code").asText())
        .containsExactly(
            "0 missing_field",
            "2 malformed",
            "3 unknown_type",
            "4 invalid_field",
            "5 time_in_future",
            "6 too_large",
            "7 too_large");
    assertThat(response.parseJson().get("ignored"))
        .hasToString(toDoubleQuotes("['psot','vaule','item']"));
    assertThat(pollNewRecords()).containsExactly(FIRST_CLICK, SECOND_CLICK);
  }

  @Test
  void statusCodeDistinguishesAnInvalidBodyFromInvalidEvents() throws IOException {
    assertThat(client.sendJson(POST_EVENTS, "[]").status()).isEqualTo(202);
    assertThat(client.sendJson(POST_EVENTS, "{'type':'vote'}").status()).isEqualTo(422);
    assertThat(client.sendJson(POST_EVENTS, "[1]").status()).isEqualTo(422);
    for (String malformedBody :
        List.of("", " \n", "user=ana", "{'type':", "[" + FIRST_CLICK + ",")) {
      assertThat(client.sendJson(POST_EVENTS, malformedBody).getStatusAndCode())
          .isEqualTo("400 malformed");
    }
    assertThat(
            client
                .sendBytes(POST_EVENTS, toDoubleQuotes(FIRST_CLICK).getBytes(UTF_16))
                .getProblemDetail())
        .contains("UTF-8");
    byte[] compressed = compressWithGzip(toDoubleQuotes(FIRST_CLICK).getBytes(UTF_8));
    assertThat(
            client
                .sendBytes(POST_EVENTS, Arrays.copyOf(compressed, compressed.length - 4))
                .getProblemDetail())
        .contains("gzip");
    assertThat(client.sendJson(POST_EVENTS, FIRST_CLICK, "Content-Encoding: br").status())
        .isEqualTo(415);
    assertThat(client.sendJson(POST_EVENTS + "?wait=maybe", FIRST_CLICK).getProblemDetail())
        .startsWith("\"wait\"");
    assertThat(
            client.sendJson(POST_EVENTS, (SECOND_CLICK + "\n").repeat(100_001)).getStatusAndCode())
        .isEqualTo("413 too_large");
    assertThat(pollNewRecords()).isEmpty();
  }

  @Test
  void postWithoutIdGetsAGeneratedIdAndTheResponseListsEachPost() {
    String post = "{'type':'POST','user':'u'%s}";
    ApiResponse response =
        client.sendJson(
            POST_EVENTS,
            post.formatted(",'post':7") + post.formatted(",'id':'e'") + post.formatted(""));
    String generatedId = response.parseJson().at("/posts/2").asText();
    assertThat(response.parseJson().get("posts"))
        .hasToString(toDoubleQuotes("['7','e','" + generatedId + "']"));
    assertThat(pollNewRecords().get(2))
        .isEqualTo("{'type':'post','user':'u','post':'" + generatedId + "'}");
  }

  @Test
  void timeWithoutZoneIsParsedInTheNamespaceZone() {
    client.sendJson(POST_EVENTS, SECOND_CLICK.replace("}", ",'time':'2020-01-01 08:00'}"));
    assertThat(pollNewRecords().get(0)).contains("'time':1577836800000");
  }

  @Test
  void cloudEventsSdkRequestsAreAcceptedInEveryContentMode() {
    CloudEvent event =
        CloudEventBuilder.v1()
            .withType("click")
            .withSource(URI.create("https://shop.example/web"))
            .withId("17")
            .withTime(OffsetDateTime.parse("2020-01-01T02:00:00+02:00"))
            .withExtension("trace", "x")
            .withData("application/json", toDoubleQuotes("{'topic':'t'}").getBytes(UTF_8))
            .build();
    List<String> headers = new ArrayList<>();
    var writer =
        HttpMessageFactory.createWriter(
            (name, value) -> headers.add(name + ": " + value),
            body -> {
              assertThat(
                      client.sendBytes(POST_EVENTS, body, headers.toArray(String[]::new)).status())
                  .isEqualTo(202);
              headers.clear();
            });
    writer.writeBinary(event);
    writer.writeStructured(event, new JsonFormat());
    writer.writeStructured(event, new JsonFormat(true, false));
    String structured = new String(new JsonFormat().serialize(event), UTF_8);
    client.sendJson(
        POST_EVENTS,
        "[" + structured + "," + structured + "]",
        "Content-Type: application/cloudevents-batch+json");
    client.sendJson(POST_EVENTS, structured);
    assertThat(pollNewRecords())
        .hasSize(6)
        .containsOnly(
            "{'type':'click','id':'https://shop.example/web 17','time':1577836800000,"
                + "'topic':'t','board':'topics','count':1}");
  }

  @Test
  void invalidCloudEventRejectionNamesTheAttribute() {
    String validEvent =
        "{'specversion':'1.0','id':'1','source':'s','type':'click','data':{'topic':'t'}}";
    Map<String, String> invalidEvents =
        Map.of(
            "\"specversion\"", validEvent.replace("1.0", "0.9"),
            "\"id\"", validEvent.replace("'1'", "1"),
            "\"source\"", validEvent.replace("'s'", "''"),
            "\"data\"", validEvent.replace("{'topic':'t'}", "'text'"),
            "\"data_base64\"", validEvent.replace("'data'", "'data_base64':'e30=','data'"),
            "\"time\"", validEvent.replace("'data'", "'time':'lunch','data'"),
            "duplicate field", validEvent.replace("'topic'", "'topic':'u','topic'"));
    invalidEvents.forEach(
        (expectedMessagePart, event) -> {
          ApiResponse response = client.sendJson(POST_EVENTS, "[" + event + "," + validEvent + "]");
          assertThat(response.parseJson().at("/rejected/0/message").asText())
              .contains(expectedMessagePart);
          assertThat(response.parseJson().get("accepted").asInt()).isEqualTo(1);
        });
  }

  @Test
  void waitTimeoutResponseReportsTheAcceptedEvents() {
    ApiResponse response = client.sendJson(POST_EVENTS + "?wait=true&timeout=0.05", FIRST_CLICK);
    assertThat(response.getStatusAndCode()).isEqualTo("504 timeout");
    assertThat(response.parseJson().at("/receipt/accepted").asInt()).isEqualTo(1);
    assertThat(pollNewRecords()).containsExactly(FIRST_CLICK);
    assertThat(client.send("POST /v1/sync?timeout=0.05").getStatusAndCode())
        .isEqualTo("504 timeout");
  }
}
