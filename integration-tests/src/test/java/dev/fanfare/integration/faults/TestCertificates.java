package dev.fanfare.integration.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.testkit.servers.TempDirectories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/**
 * A generated private CA and a server certificate that is valid only for 127.0.0.1.
 *
 * @param ca the CA certificate as a PEM file
 * @param server the server certificate and its private key in one PEM file
 */
record TestCertificates(Path ca, Path server) {
  private static final String PASSWORD = "not-kept";

  static TestCertificates generate() throws IOException, GeneralSecurityException {
    Path directory = TempDirectories.create("certificates");
    Path file = directory.resolve("keys.p12");
    runKeytool(file, "-alias ca -dname CN=ca -ext bc:c");
    runKeytool(file, "-alias server -dname CN=server -ext san=ip:127.0.0.1 -signer ca");
    KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
    String ca = encodePem("CERTIFICATE", keys.getCertificate("ca").getEncoded());
    String server =
        encodePem("PRIVATE KEY", keys.getKey("server", PASSWORD.toCharArray()).getEncoded())
            + encodePem("CERTIFICATE", keys.getCertificate("server").getEncoded());
    return new TestCertificates(
        Files.writeString(directory.resolve("ca.pem"), ca),
        Files.writeString(directory.resolve("server.pem"), server));
  }

  private static void runKeytool(Path file, String flags) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-J-XX:TieredStopAtLevel=1"));
    command.addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD));
    command.addAll(List.of(flags.split(" ", -1)));
    ChildProcess keytool =
        ChildProcess.start("keytool", command, Map.of(), file.resolveSibling("output"));
    assertThat(keytool.onExit().join()).as(keytool::readOutput).isZero();
  }

  private static String encodePem(String label, byte[] encoded) {
    return "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
        .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(encoded));
  }
}
