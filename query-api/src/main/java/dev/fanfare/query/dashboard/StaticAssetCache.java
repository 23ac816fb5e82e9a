package dev.fanfare.query.dashboard;

import dev.fanfare.query.http.ProblemException;
import dev.fanfare.query.http.ResponseBody;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

/** Loads the dashboard's files from the class path on first use, and caches them. */
final class StaticAssetCache {
  static final String OPENAPI = "openapi.json";

  /**
   * Excludes dot segments, escapes and upper case, which prevents path traversal and gives each
   * file one cache key.
   */
  private static final Pattern ASSET_NAME = Pattern.compile("([a-z]+/)?[a-z-]+\\.(js|css|svg)");

  private static final Map<String, WebJarFile> LIBRARIES =
      Map.of(
          "lib/uplot.js", new WebJarFile("org.webjars.npm", "uplot", "dist/uPlot.esm.js"),
          "lib/uplot.css", new WebJarFile("org.webjars.npm", "uplot", "dist/uPlot.min.css"),
          "lib/swagger.js", new WebJarFile("org.webjars", "swagger-ui", "swagger-ui-bundle.js"),
          "lib/swagger.css", new WebJarFile("org.webjars", "swagger-ui", "swagger-ui.css"));

  private record WebJarFile(String group, String artifact, String file) {
    String resolvePath() throws IOException {
      Properties pom = new Properties();
      try (InputStream in =
          openResource("/META-INF/maven/" + group + "/" + artifact + "/pom.properties")) {
        pom.load(in);
      }
      return String.join(
          "/", "/META-INF/resources/webjars", artifact, pom.getProperty("version"), file);
    }
  }

  private final Map<String, ResponseBody> cache = new ConcurrentHashMap<>();
  private final Map<String, ResponseBody> gzippedCache = new ConcurrentHashMap<>();

  /** Returns whether {@code name}, from a request, is safe to pass to {@link #getAsset}. */
  static boolean isAssetName(String name) {
    return ASSET_NAME.matcher(name).matches();
  }

  /** Returns the file {@code name}, or throws a 404. May block. */
  ResponseBody getAsset(String name, boolean acceptsGzip) {
    ResponseBody file = cache.computeIfAbsent(name, StaticAssetCache::loadAsset);
    return acceptsGzip ? gzippedCache.computeIfAbsent(name, unused -> file.toGzipped()) : file;
  }

  private static ResponseBody loadAsset(String name) {
    try {
      if (name.equals(OPENAPI)) {
        return loadOpenApi();
      }
      WebJarFile library = LIBRARIES.get(name);
      try (InputStream in =
          openResource(library == null ? "pages/" + name : library.resolvePath())) {
        return ResponseBody.of(in.readAllBytes());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Converts the OpenAPI document to JSON. Its source is YAML, where aliases avoid repeating shared
   * parts.
   */
  private static ResponseBody loadOpenApi() throws IOException {
    LoaderOptions options = new LoaderOptions();
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    options.setAllowDuplicateKeys(false);
    try (InputStream in = openResource("openapi.yaml")) {
      Map<String, Object> document = new Yaml(new SafeConstructor(options)).load(in);
      document.remove("x-parts");
      return ResponseBody.ofJson(document);
    }
  }

  private static InputStream openResource(String path) {
    InputStream in = StaticAssetCache.class.getResourceAsStream(path);
    if (in == null) {
      throw ProblemException.notFound("file", path);
    }
    return in;
  }
}
