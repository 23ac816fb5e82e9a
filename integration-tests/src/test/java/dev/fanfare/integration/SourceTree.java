package dev.fanfare.integration;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Reads the Java sources of every module, including those that are not on the class path. */
final class SourceTree {
  private static final Path PROJECT_ROOT = Path.of("..");

  /** A named class, interface, enum or record at any nesting level. */
  record TypeDeclaration(String simpleName, String file) {}

  private SourceTree() {}

  /** Returns the Java files of {@code sourceSet}, which is "main" or "test", in all modules. */
  static List<Path> listFiles(String sourceSet) {
    try (Stream<Path> modules = Files.list(PROJECT_ROOT)) {
      List<Path> files = new ArrayList<>();
      for (Path module : modules.sorted().toList()) {
        Path sourceRoot = module.resolve(Path.of("src", sourceSet, "java"));
        if (Files.isDirectory(sourceRoot)) {
          try (Stream<Path> paths = Files.walk(sourceRoot)) {
            paths.filter(path -> path.toString().endsWith(".java")).forEach(files::add);
          }
        }
      }
      return files;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the qualified name of the top-level type in {@code file}. */
  static String getClassName(Path file) {
    return file.toString().replaceAll("^.*?/src/\\w+/java/|\\.java$", "").replace('/', '.');
  }

  /** Parses {@code files} and returns the types that they declare, except anonymous classes. */
  static List<TypeDeclaration> parseTypeDeclarations(List<Path> files) throws IOException {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    List<TypeDeclaration> declarations = new ArrayList<>();
    try (StandardJavaFileManager fileManager = compiler.getStandardFileManager(null, null, UTF_8)) {
      var sources = fileManager.getJavaFileObjectsFromPaths(files);
      JavacTask task = (JavacTask) compiler.getTask(null, fileManager, null, null, null, sources);
      for (CompilationUnitTree unit : task.parse()) {
        new TreeScanner<Void, Void>() {
          @Override
          public Void visitClass(ClassTree type, Void unused) {
            if (!type.getSimpleName().isEmpty()) {
              declarations.add(
                  new TypeDeclaration(
                      type.getSimpleName().toString(), unit.getSourceFile().getName()));
            }
            return super.visitClass(type, null);
          }
        }.scan(unit, null);
      }
    }
    return declarations;
  }
}
