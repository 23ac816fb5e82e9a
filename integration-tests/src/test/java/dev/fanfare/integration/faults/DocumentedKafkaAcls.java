package dev.fanfare.integration.faults;

import dev.fanfare.events.Namespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;

/** Parses the table of Kafka ACLs in docs/running.md. */
final class DocumentedKafkaAcls {
  private DocumentedKafkaAcls() {}

  /** Returns the ACLs of {@code role} in {@code namespace}, granted to {@code user}. */
  static List<AclBinding> readAcls(String role, String user, Namespace namespace)
      throws IOException {
    List<AclBinding> acls = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of("../docs/running.md"))) {
      if (!line.startsWith("| " + role + " | ")) {
        continue;
      }
      String[] cells =
          line.replace("`", "")
              .replace(" ", "")
              .replace("fanfare.", namespace + ".")
              .split("\\|", -1);
      for (String name : cells[3].split(",", -1)) {
        ResourcePattern resource =
            new ResourcePattern(
                ResourceType.fromString(cells[2]),
                name.replace("*", ""),
                name.endsWith("*") ? PatternType.PREFIXED : PatternType.LITERAL);
        for (String operation : cells[4].split(",", -1)) {
          acls.add(
              new AclBinding(
                  resource,
                  new AccessControlEntry(
                      "User:" + user,
                      "*",
                      AclOperation.fromString(operation.replaceAll("(?<=.)(?=[A-Z])", "_")),
                      AclPermissionType.ALLOW)));
        }
      }
    }
    return acls;
  }
}
