package gridgraph;

import java.io.*;
import java.lang.reflect.*;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.tools.*;

/**
 * Build SOURCE CLASSES [NAME]: compiles a file into a zip, and prints its entry points, the likeliest first.
 * They are classes with a main or, given the judge's NAME, methods that take the arguments on standard input.
 * All of it happens in memory, so a class needs no file of its own name.
 */
public class Build {
    static final String PRELUDE = "import java.io.*; import java.math.*; import java.util.*; import javafx.util.*;"
        + "import java.util.concurrent.*; import java.util.function.*; import java.util.stream.*;";
    static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();

    public static void main(String[] words) throws Exception {
        String code = new String(Files.readAllBytes(Paths.get(words[0])), StandardCharsets.UTF_8);
        boolean isFunction = words.length > 2;
        StringWriter complaints = new StringWriter();
        Map<String, byte[]> compiled = compile(source(words[0], code), complaints);
        if (compiled == null && isFunction) {
            complaints = new StringWriter();
            compiled = compile(source(words[0], withPrelude(code)), complaints);
        }
        if (compiled == null) {
            String version = System.getProperty("java.specification.version");
            System.err.println(complaints.toString().replace(PRELUDE, "") + "(This is Java " + version + ".)");
            System.exit(1);
        }
        Classes.save(compiled, words[1]);
        List<Class<?>> classes = new ArrayList<>();
        ClassLoader loader = new Classes(compiled);
        for (String name : compiled.keySet()) classes.add(loader.loadClass(name));
        if (isFunction) listMethods(classes, words[2]);
        else listMains(classes);
    }

    static JavaFileObject source(String name, String code) {
        return new SimpleJavaFileObject(URI.create("source:/" + name), JavaFileObject.Kind.SOURCE) {
            @Override public CharSequence getCharContent(boolean lenient) { return code; }
            @Override public String getName() { return name; }
            @Override public boolean isNameCompatible(String simpleName, Kind kind) {
                return !simpleName.endsWith("-info");
            }
        };
    }

    /** The imports go after any package line, and add no line, so that errors keep their numbers. */
    static String withPrelude(String code) throws IOException {
        StringReader rest = new StringReader(code);
        StreamTokenizer tokens = new StreamTokenizer(rest);
        tokens.ordinaryChar('/');
        tokens.slashSlashComments(true);
        tokens.slashStarComments(true);
        tokens.nextToken();
        if (!"package".equals(tokens.sval)) return PRELUDE + code;
        while (tokens.ttype != ';' && tokens.ttype != StreamTokenizer.TT_EOF) tokens.nextToken();
        int place = code.length() - (int) rest.skip(code.length());
        return code.substring(0, place) + PRELUDE + code.substring(place);
    }

    /** The bytes of each class, or null after an error. */
    static Map<String, byte[]> compile(JavaFileObject source, Writer complaints) {
        Map<String, byte[]> classes = new LinkedHashMap<>();
        JavaFileManager files = new ForwardingJavaFileManager<JavaFileManager>(
                COMPILER.getStandardFileManager(null, null, null)) {
            @Override public JavaFileObject getJavaFileForOutput(
                    Location place, String name, JavaFileObject.Kind kind, FileObject sibling) {
                return new SimpleJavaFileObject(URI.create("class:/compiled"), kind) {
                    @Override public OutputStream openOutputStream() {
                        return new ByteArrayOutputStream() {
                            @Override public void close() { classes.put(name, toByteArray()); }
                        };
                    }
                };
            }
        };
        List<String> options = Arrays.asList("-nowarn", "-proc:none", "-implicit:none", "-Xmaxerrs", "1000");
        return COMPILER.getTask(complaints, files, null, options, null, Arrays.asList(source)).call() ? classes : null;
    }

    /** Judges run Main. Failing that, `java File.java` would run a public or an outer class. */
    static void listMains(List<Class<?>> classes) throws IOException {
        classes.sort(Comparator.comparing((Class<?> type) -> !type.getSimpleName().equals("Main"))
            .thenComparing(type -> type.getEnclosingClass() != null)
            .thenComparing(type -> !Modifier.isPublic(type.getModifiers())));
        for (Class<?> type : classes) {
            if (Launch.mainOf(type) != null) System.out.println("entry " + URLEncoder.encode(type.getName(), "UTF-8"));
        }
    }

    /** The method of that name in any class, and the others that Solution does not keep private. */
    static void listMethods(List<Class<?>> classes, String name) throws IOException {
        List<Object> arguments = Json.readAll(System.in);
        classes.sort(Comparator.comparing(type -> !type.getSimpleName().equals("Solution")));
        for (Class<?> type : classes) {
            for (Method method : Launch.methodsTaking(type, arguments)) {
                boolean isOffered = type.getSimpleName().equals("Solution") && !Modifier.isPrivate(method.getModifiers());
                if (isOffered || method.getName().equals(name) || method.getName().equals("solution")) {
                    System.out.println("entry " + URLEncoder.encode(type.getName(), "UTF-8")
                        + "/" + URLEncoder.encode(method.getName(), "UTF-8"));
                }
            }
        }
    }
}
