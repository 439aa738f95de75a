package dev.dataflow.runner.source.format;

import dev.dataflow.runner.duckdb.Sql;
import dev.dataflow.runner.source.file.Input;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.type.Candidate;
import dev.dataflow.runner.source.type.Candidates;
import dev.dataflow.runner.source.type.Conversion;
import dev.dataflow.runner.source.type.Field;
import dev.dataflow.runner.source.type.Inference;
import dev.dataflow.runner.source.type.Inference.Reading;
import dev.dataflow.runner.source.type.Inference.Verdict;
import dev.dataflow.runner.source.type.Shape;
import dev.dataflow.runner.source.type.Spelling;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Types the columns of CSV files, and refuses to choose where their spelling has two meanings. */
final class CsvTypes {
    private final CsvOptions options;
    private final Shape.Struct declared;
    private final List<CsvLayout> layouts;
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private final Rows rows;

    CsvTypes(CsvOptions options, Shape.Struct declared, Input input, List<CsvLayout> layouts) {
        this.options = options;
        this.declared = declared;
        this.layouts = layouts;
        layouts.stream()
                .flatMap(layout -> layout.columns().stream())
                .forEach(name -> fields.computeIfAbsent(name, this::field));
        Survey.requireFewColumns(fields.size());
        this.rows = new Rows(
                input,
                List.copyOf(layouts),
                options.read().badRows() == null ? null : Sieve.of(List.copyOf(fields.values())));
    }

    List<Field> of(List<InputFile> files) {
        List<Field> open =
                fields.values().stream().filter(field -> !field.declared()).toList();
        if (open.isEmpty()) {
            return List.copyOf(fields.values());
        }
        List<Verdict> verdicts = withGroupedWholes(files, open, infer(files, open, options.candidates()));
        boolean allowsDecimalComma = layouts.stream()
                .anyMatch(layout -> !layout.grid().syntax().delimiter().startsWith(","));
        boolean suggestsDecimalComma = layouts.stream()
                        .anyMatch(layout -> layout.grid().syntax().delimiter().startsWith(";"))
                || (allowsDecimalComma && verdicts.stream().anyMatch(verdict -> hasDecimalComma(verdict.best())));
        for (int index = 0; index < open.size(); index++) {
            String name = open.get(index).name();
            Verdict verdict = verdicts.get(index);
            // Between commas, "1,5" is as likely a list as a number, though "1 234,5" is not.
            if (options.setsSeparators()
                    || allowsDecimalComma
                    || verdict.best().spelling().thousands().equals(" ")
                    || !hasDecimalComma(verdict.best())) {
                doubt(verdict, suggestsDecimalComma)
                        .ifPresent(other -> refuseIfDifferent(files, name, verdict.best(), other));
                fields.put(name, verdict.best().field(name));
            }
        }
        return List.copyOf(fields.values());
    }

    private List<Verdict> infer(List<InputFile> files, List<Field> open, List<Candidate> candidates) {
        return rows.over(
                files,
                run -> rows.stored(run, open),
                query -> Inference.infer(rows.input().database(), query, Collections.nCopies(open.size(), candidates)));
    }

    /** Beside a column of 1 234,5, one of 1 200 is no longer plainly text. */
    private List<Verdict> withGroupedWholes(List<InputFile> files, List<Field> open, List<Verdict> verdicts) {
        List<Candidate> wholes = verdicts.stream()
                .map(verdict -> verdict.best().spelling())
                .filter(CsvOptions.RARE_SPELLINGS::contains)
                .distinct()
                .flatMap(spelling -> Candidates.wholes(spelling).stream())
                .toList();
        if (wholes.isEmpty() || options.read().thousandsSeparator() != null) {
            return verdicts;
        }
        List<Verdict> grouped = infer(files, open, wholes);
        return IntStream.range(0, open.size())
                .mapToObj(index -> (verdicts.get(index).best().equals(Reading.TEXT) ? grouped : verdicts).get(index))
                .toList();
    }

    private Field field(String name) {
        return declared.find(name)
                .map(shape -> new Field(name, shape, options.spelling(), true))
                .orElse(Field.inferred(name, Shape.Leaf.TEXT));
    }

    /** Another reading that the author may have meant. */
    private Optional<Reading> doubt(Verdict verdict, boolean suggestsDecimalComma) {
        Reading best = verdict.best();
        Optional<Reading> rival = Optional.ofNullable(verdict.rival());
        if (best.spelling().equals(Spelling.STANDARD)) {
            return rival.filter(other -> suggestsDecimalComma);
        }
        // With no fraction to show that it is a number, 192.168.100.200 is not one for certain.
        boolean isGroupedWhole = options.read().thousandsSeparator() == null
                && !best.spelling().thousands().isEmpty()
                && best.type().type().matches("BIGINT|DECIMAL\\(\\d+,0\\)");
        return isGroupedWhole ? rival.or(() -> Optional.of(Reading.TEXT)) : rival;
    }

    private void refuseIfDifferent(List<InputFile> files, String name, Reading one, Reading other) {
        String value = Inference.column(0);
        String first = converted(one, name, value);
        String second = converted(other, name, value);
        boolean isDate = !one.spelling().dateFormats().isEmpty();
        String remedy = isDate
                ? "set dateFormat to " + one.spelling().dateFormats().get(0) + " or "
                        + other.spelling().dateFormats().get(0)
                : "set decimalSeparator and thousandsSeparator";
        rows.firstRow(
                        files,
                        run -> rows.stored(run, List.of(Reading.TEXT.field(name))),
                        (other.equals(Reading.TEXT) ? Sql.cast(first, "VARCHAR") : first) + " <> " + second,
                        "concat('''', " + value + ", ''' could be ', " + first + ", ' or ', "
                                + (other.equals(Reading.TEXT) ? "'text'" : second) + ")",
                        meanings -> "in the column " + name + ", " + meanings + "; " + remedy
                                + ", or declare the column VARCHAR in schema")
                .ifPresent(failure -> {
                    throw failure;
                });
    }

    private static String converted(Reading reading, String name, String value) {
        return new Conversion(reading.field(name), Shape.Leaf.TEXT.type()).apply(value);
    }

    private static boolean hasDecimalComma(Reading reading) {
        return reading.spelling().decimal().equals(",");
    }
}
