package dev.fanfare.bench.rig;

import dev.fanfare.embedded.ChildProcess;
import dev.fanfare.embedded.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;

/** A PostgreSQL server without fsync, from the initdb and postgres on PATH. */
public final class PostgresInstance implements StoreInstance {
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");
  private static final Map<String, String> LOCALE_VARIABLES = Map.of("LC_ALL", "C");

  private final String url;
  private final ChildProcess process;
  private final Connection connection;

  /** Starts the server, and executes {@code schemaSql}. */
  public PostgresInstance(BenchmarkEnvironment environment, String schemaSql) {
    int port = Ports.findFreePort();
    url = "jdbc:postgresql://" + Ports.LOOPBACK + ":" + port + "/postgres?user=bench";
    Path directory = environment.createTempDirectory("postgres");
    try {
      if (IS_ROOT) {
        Files.setPosixFilePermissions(
            Objects.requireNonNull(directory.getParent()),
            PosixFilePermissions.fromString("rwx--x--x"));
        Files.setOwner(
            directory,
            directory
                .getFileSystem()
                .getUserPrincipalLookupService()
                .lookupPrincipalByName("nobody"));
      }
      environment.runProcess(
          "initdb",
          createCommand(
              "initdb",
              directory,
              "--username=bench --auth=trust --locale=C --encoding=UTF8 --no-sync"),
          LOCALE_VARIABLES);
      String options =
          "--listen_addresses=%s --port=%d --unix_socket_directories="
                  .formatted(Ports.LOOPBACK, port)
              + " --shared_buffers=2GB --work_mem=64MB --max_wal_size=8GB --random_page_cost=1.1"
              + " --jit=off --fsync=off --synchronous_commit=off --plan_cache_mode=force_custom_plan";
      process =
          environment.startProcess(
              "postgres", createCommand("postgres", directory, options), LOCALE_VARIABLES);
      process.awaitOutput("ready to accept connections", BenchmarkEnvironment.START_TIMEOUT);
      connection = environment.register(DriverManager.getConnection(url));
      try (Statement statement = connection.createStatement()) {
        statement.execute(schemaSql);
      }
    } catch (IOException | SQLException e) {
      throw new IllegalStateException("cannot set up PostgreSQL in " + directory, e);
    }
  }

  /** PostgreSQL requires an unprivileged user, so root runs {@code program} as nobody. */
  private static List<String> createCommand(String program, Path directory, String options) {
    List<String> command =
        new ArrayList<>(
            IS_ROOT
                ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups")
                : List.of());
    command.addAll(List.of(program, "-D", directory.toString()));
    command.addAll(List.of(options.split(" ", -1)));
    return command;
  }

  /** Returns the rows of {@code sql}, whose columns must be a unique string and an integer. */
  public Map<String, Long> queryMap(String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      Map<String, Long> values = new HashMap<>();
      while (rows.next()) {
        values.put(rows.getString(1), rows.getLong(2));
      }
      return values;
    } catch (SQLException e) {
      throw new IllegalStateException("query failed: " + sql, e);
    }
  }

  @Override
  public String getUrl() {
    return url;
  }

  @Override
  public ChildProcess getProcess() {
    return process;
  }

  @Override
  public long readSizeBytes() {
    return queryMap("SELECT 'bytes', pg_database_size('postgres')").values().iterator().next();
  }

  @Override
  public OptionalDouble pollMaxCallMillis() {
    return OptionalDouble.empty();
  }
}
