package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanfare.cli.CommandResult;
import dev.fanfare.embedded.Ports;
import dev.fanfare.events.Count;
import dev.fanfare.events.Event;
import dev.fanfare.log.EventLog;
import dev.fanfare.log.KafkaAccess;
import dev.fanfare.producer.Producer;
import dev.fanfare.testkit.audit.ApiVerifier;
import dev.fanfare.testkit.http.ApiClient;
import dev.fanfare.testkit.http.ApiResponse;
import dev.fanfare.testkit.model.ReferenceModel;
import dev.fanfare.testkit.servers.KafkaCluster;
import dev.fanfare.testkit.servers.RedisProcess;
import dev.fanfare.testkit.servers.TempDirectories;
import dev.fanfare.testkit.workload.Workload;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Tests Kafka with SASL and TLS, and Redis with TLS and an ACL, both with a private CA. */
class SecuredServersTest {
  /** A substring of every password that no encoding changes, so that the leak checks find it. */
  private static final String SECRET = "s3cret";

  private static final String REDIS_PASSWORD = SECRET + "/a@b,c";
  private static final String URI_ENCODED_PASSWORD = SECRET + "%2Fa%40b%2Cc";
  private static final String JAAS =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";

  private static final Deployment DEPLOYMENT = new Deployment();
  private static final int KAFKA_PORT = Ports.findFreePort();
  private static final int REDIS_PORT = Ports.findFreePort();
  private static TestCertificates certificates;
  private static String plaintextBootstrap;
  private static Admin admin;
  private static RedisProcess redis;
  private static Map<String, String> environment;

  @BeforeAll
  static void start() throws Exception {
    certificates = TestCertificates.generate();
    KafkaCluster kafka =
        DEPLOYMENT.register(KafkaCluster.start(1, broker -> buildSecureListenerConfig()));
    plaintextBootstrap = kafka.getBootstrapServers();
    admin = DEPLOYMENT.register(new KafkaAccess(plaintextBootstrap).createAdmin(Map.of()));
    grantRole("processor", "app");
    grantRole("api", "api");
    grantRole("sender", "sender");
    redis = DEPLOYMENT.register(startTlsRedis(REDIS_PORT));
    List<String> user =
        new ArrayList<>(List.of("ACL", "SETUSER", "app", "on", ">" + REDIS_PASSWORD));
    user.addAll(readDocumentedAcl());
    redis.execute(user.toArray(String[]::new));
    environment =
        Map.of(
            "FANFARE_KAFKA", "127.0.0.1:" + KAFKA_PORT,
            "FANFARE_KAFKA_CONFIG", writeKafkaConfig(SECRET),
            "FANFARE_REDIS", "rediss://app:" + URI_ENCODED_PASSWORD + "@127.0.0.1:" + REDIS_PORT,
            "FANFARE_REDIS_CA", certificates.ca().toString(),
            "FANFARE_NAMESPACE", DEPLOYMENT.namespace.name());
    DEPLOYMENT
        .withEnvironment(environment)
        .withEnvironment(Map.of("FANFARE_VERBOSE", "true"))
        .startUp(256);
    DEPLOYMENT.awaitReady();
  }

  @AfterAll
  static void stop() {
    DEPLOYMENT.close();
  }

  @Test
  void worksUnderDocumentedAclWithoutLeakingSecrets() throws Exception {
    ApiClient client = DEPLOYMENT.clients.get(0);
    List<Event> events = Workload.generate(1, 1500);
    assertThat(
            client.post("/v1/events?wait=true&timeout=120", ApiClient.toJsonLines(events)).status())
        .isEqualTo(200);
    new ApiVerifier(client)
        .verify(ReferenceModel.of(Deployment.SETTINGS, events), 10)
        .assertNoMismatches("seed 1");
    for (String path : List.of("sessions", "locks/a", "lists/a", "lists/a/pop", "serials/a")) {
      ApiResponse response = client.post("/v1/" + path, "{}");
      assertThat(response.status()).as(path + ": " + response).isBetween(200, 201);
    }
    CommandResult verify = CommandResult.run(environment, "verify");
    assertThat(verify.exitCode()).as(verify.toString()).isZero();

    assertSenderAndApiRolesCanWrite();
    assertIngestRolesCanCopy();
    assertRepairWorksWithoutDeletingTopics();
    assertCopyRoleCanCopy();

    assertThat(redis.execute("CLIENT", "LIST")).contains("user=app");
    assertThat(redis.execute("ACL", "LOG")).as("commands denied by the ACL").isEmpty();
    assertThat(DEPLOYMENT.getOutput()).contains("SASL_SSL").doesNotContain(SECRET);
    assertThat(client.get("/v1/status").body()).contains("\"ready\":true").doesNotContain(SECRET);
    assertThat(client.get("/metrics").body()).contains("fanfare_").doesNotContain(SECRET);
  }

  private static void assertSenderAndApiRolesCanWrite() throws IOException {
    KafkaAccess sender = createKafkaAccess("sender");
    try (Producer producer = Producer.connect(sender, DEPLOYMENT.namespace);
        EventLog log = EventLog.open(sender, DEPLOYMENT.namespace)) {
      producer.send(new Count("secured")).join();
      assertThatThrownBy(log::fetchManifest)
          .as("a sender cannot read the secret")
          .hasMessageContaining("uthoriz");
    }
    Path file =
        Files.writeString(
            TempDirectories.create("replay").resolve("events.jsonl"),
            "{\"type\":\"count\",\"counter\":\"secured\"}\n");
    CommandResult replay =
        CommandResult.run(
            environment,
            "replay",
            file.toString(),
            "--set",
            "time=now",
            "--kafka-config",
            writeKafkaConfig("api", SECRET));
    assertThat(replay.exitCode()).as(replay.toString()).isZero();
    assertThat(DEPLOYMENT.clients.get(0).getJson("/v1/counters/secured").get("value").asLong())
        .isEqualTo(2);
  }

  /** The broker deletes no topic. Export runs without the cleanup role, and rebuild with it. */
  private static void assertRepairWorksWithoutDeletingTopics() throws Exception {
    CommandResult export = CommandResult.run(environment, "export");
    assertThat(export.exitCode()).as(export.err()).isZero();
    assertThat(export.out()).contains("secured");
    grantRole("cleanup", "app");
    CommandResult rebuild = CommandResult.run(environment, "rebuild");
    assertThat(rebuild.exitCode()).as(rebuild.toString()).isZero();
    DEPLOYMENT.awaitReady();
  }

  private static void assertCopyRoleCanCopy() throws Exception {
    redis.execute("ACL", "SETUSER", "app", "~wider:*");
    grantRole("copy", "app");
    CommandResult copy =
        CommandResult.run(environment, "namespace", "copy", "wider", "--shards", "3");
    assertThat(copy.exitCode()).as(copy.toString()).isZero();
  }

  @Test
  void authenticatesToRedisWithPasswordOnly() {
    try (RedisProcess passwordRedis = RedisProcess.start("--requirepass", REDIS_PASSWORD)) {
      String address = "127.0.0.1:" + passwordRedis.getPort();
      assertThat(
              runCommand(
                      "status",
                      "FANFARE_REDIS",
                      "redis://:" + URI_ENCODED_PASSWORD + "@" + address,
                      "FANFARE_REDIS_CA",
                      null)
                  .toString())
          .contains("Redis has no data for namespace")
          .doesNotContain(SECRET);
      assertFailsWithoutSecret(
          runCommand("status", "FANFARE_REDIS", "redis://" + address, "FANFARE_REDIS_CA", null),
          "NOAUTH");
    }
  }

  @Test
  void wrongRedisPasswordPrintsOneLineWithoutPassword() {
    String uri = "rediss://app:" + SECRET + "@127.0.0.1:" + REDIS_PORT;
    assertFailsWithoutSecret(runCommand("status", "FANFARE_REDIS", uri), "WRONGPASS");
  }

  @Test
  void rejectsRedisCertificateWithUnknownCaOrWrongHost() {
    assertFailsWithoutSecret(runCommand("status", "FANFARE_REDIS_CA", null), "--redis-ca");
    String wrongHostUri = "rediss://app:" + URI_ENCODED_PASSWORD + "@localhost:" + REDIS_PORT;
    assertFailsWithoutSecret(
        runCommand("status", "FANFARE_REDIS", wrongHostUri), "localhost found");
  }

  @Test
  void rejectsCaOptionWithoutTls() {
    CommandResult result = runCommand("status", "FANFARE_REDIS", redis.getUri());
    assertThat(result.exitCode()).isEqualTo(2);
    assertThat(result.err()).contains("rediss://");
  }

  @Test
  void wrongKafkaPasswordPrintsOneLineWithoutPassword() throws IOException {
    assertFailsWithoutSecret(
        runCommand("export", "FANFARE_KAFKA_CONFIG", writeKafkaConfig("not-" + SECRET)),
        "Authentication failed");
  }

  @Test
  void malformedJaasConfigIsNotEchoed() throws IOException {
    for (String password : List.of("a\"" + SECRET, "a\" " + SECRET + "\"")) {
      assertFailsWithoutSecret(
          runCommand("export", "FANFARE_KAFKA_CONFIG", writeKafkaConfig(password)),
          "sasl.jaas.config");
    }
  }

  private static void assertFailsWithoutSecret(CommandResult result, String cause) {
    assertThat(result.exitCode()).as(result.toString()).isEqualTo(1);
    assertThat(result.err()).hasLineCount(1).contains(cause).doesNotContain(SECRET);
  }

  /**
   * Runs {@code command} with {@code overrides}: alternating variable names and values, where null
   * unsets a variable.
   */
  private static CommandResult runCommand(String command, String... overrides) {
    Map<String, String> changed = new HashMap<>(environment);
    for (int i = 0; i < overrides.length; i += 2) {
      String value = overrides[i + 1];
      changed.compute(overrides[i], (name, old) -> value);
    }
    return CommandResult.run(changed, command);
  }

  /** Returns the rules that follow the password in the documented ACL SETUSER command. */
  private static List<String> readDocumentedAcl() throws IOException {
    String start = "ACL SETUSER fanfare on >PASSWORD ";
    String line =
        Files.readAllLines(Path.of("../docs/running.md")).stream()
            .map(String::strip)
            .filter(candidate -> candidate.startsWith(start))
            .findFirst()
            .orElseThrow();
    String rules =
        line.substring(start.length()).replace("~fanfare:", "~" + DEPLOYMENT.namespace + ":");
    return List.of(rules.split(" ", -1));
  }

  private static RedisProcess startTlsRedis(int port) {
    String server = certificates.server().toString();
    return RedisProcess.start(
        "--tls-port",
        Integer.toString(port),
        "--tls-cert-file",
        server,
        "--tls-key-file",
        server,
        "--tls-auth-clients",
        "no");
  }

  private static Map<String, String> buildSecureListenerConfig() {
    return Map.of(
        "listeners",
        "SASL_SSL://127.0.0.1:" + KAFKA_PORT,
        "listener.security.protocol.map",
        "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
        "authorizer.class.name",
        "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        // The test's Admin client and the broker itself use the plaintext listeners.
        "super.users",
        "User:ANONYMOUS",
        "delete.topic.enable",
        "false",
        "sasl.enabled.mechanisms",
        "PLAIN",
        "listener.name.sasl_ssl.plain.sasl.jaas.config",
        JAAS + "user_app=\"%1$s\" user_api=\"%1$s\" user_sender=\"%1$s\";".formatted(SECRET),
        "ssl.keystore.type",
        "PEM",
        "ssl.keystore.location",
        certificates.server().toString());
  }

  private static void grantRole(String role, String user) throws Exception {
    List<AclBinding> acls = DocumentedKafkaAcls.readAcls(role, user, DEPLOYMENT.namespace);
    admin.createAcls(acls).all().get();
    FaultTiming.await("the broker to load the ACLs")
        .until(() -> admin.describeAcls(AclBindingFilter.ANY).values().get().containsAll(acls));
  }

  private static KafkaAccess createKafkaAccess(String user) throws IOException {
    return new KafkaAccess(
        environment.get("FANFARE_KAFKA"),
        Files.readAllLines(Path.of(writeKafkaConfig(user, SECRET))).stream()
            .map(line -> line.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
  }

  private static String writeKafkaConfig(String password) throws IOException {
    return writeKafkaConfig("app", password);
  }

  private static String writeKafkaConfig(String user, String password) throws IOException {
    String text =
        """
        security.protocol=SASL_SSL
        sasl.mechanism=PLAIN
        sasl.jaas.config=%susername="%s" password="%s";
        ssl.truststore.type=PEM
        ssl.truststore.location=%s
        """
            .formatted(JAAS, user, password, certificates.ca());
    return Files.writeString(TempDirectories.create("config").resolve("kafka.properties"), text)
        .toString();
  }

  private static void assertIngestRolesCanCopy() throws Exception {
    grantRole("ingest", "api");
    grantRole("source", "sender");
    admin.createTopics(List.of(new NewTopic("your-topic", 1, (short) 1))).all().get();
    try (var producer = new KafkaAccess(plaintextBootstrap).createProducer(Map.of())) {
      for (String value : List.of("not JSON", "{\"type\":\"count\",\"counter\":\"ingested\"}")) {
        producer
            .send(new ProducerRecord<>("your-topic", value.getBytes(StandardCharsets.UTF_8)))
            .get();
      }
    }
    List<String> arguments =
        List.of(
            "ingest",
            "--topic",
            "your-topic",
            "--kafka-config",
            writeKafkaConfig("api", SECRET),
            "--source-kafka-config",
            writeKafkaConfig("sender", SECRET));
    try (FanfareProcess ingest = new FanfareProcess(128, environment, arguments)) {
      FaultTiming.await("the ingested event")
          .until(
              () -> {
                assertThat(ingest.isAlive()).as(ingest.getOutput()).isTrue();
                return DEPLOYMENT
                    .clients
                    .get(0)
                    .get("/v1/counters/ingested")
                    .body()
                    .contains("\"value\":1");
              });
    }
  }
}
