package dev.dataflow.runner.source.format;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.model.spec.Read;
import dev.dataflow.runner.source.file.InputFile;
import dev.dataflow.runner.source.row.Syntax;
import dev.dataflow.runner.source.type.Candidate;
import dev.dataflow.runner.source.type.Candidates;
import dev.dataflow.runner.source.type.Spelling;
import java.util.List;
import java.util.stream.Stream;

/** The CSV options of a step, with their defaults. */
record CsvOptions(Read read) {
    private static final List<String> USUAL_DELIMITERS = List.of(",", ";", "\t", "|");

    /** Those that a column has only if some value has a fraction. */
    static final List<Spelling> RARE_SPELLINGS =
            List.of(Spelling.numbers(",", " "), Spelling.numbers(".", " "), Spelling.numbers(".", "'"));

    boolean header() {
        return requireNonNullElse(read.header(), true);
    }

    String quote() {
        return requireNonNullElse(read.quote(), "\"");
    }

    Syntax syntax(String delimiter) {
        return new Syntax(delimiter, quote(), requireNonNullElse(read.escape(), quote()));
    }

    String nullValue() {
        return requireNonNullElse(read.nullValue(), "");
    }

    /** Those to try on a file that starts with this text; the first is taken if none makes a table of it. */
    List<String> delimiters(InputFile file, String head) {
        if (read.delimiter() != null) {
            // YAML turns \t into a tab only between double quotes.
            return List.of(read.delimiter().replace("\\t", "\t"));
        }
        if (!file.extension().equals("tsv")) {
            return USUAL_DELIMITERS;
        }
        return head.contains("\t")
                ? List.of("\t")
                : Stream.concat(Stream.of("\t"), USUAL_DELIMITERS.stream())
                        .distinct()
                        .toList();
    }

    boolean setsSeparators() {
        return read.decimalSeparator() != null || read.thousandsSeparator() != null;
    }

    /** How the values of declared columns are written. */
    Spelling spelling() {
        String thousands = requireNonNullElse(read.thousandsSeparator(), "");
        String decimal = requireNonNullElse(read.decimalSeparator(), thousands.equals(".") ? "," : ".");
        return new Spelling(
                decimal, thousands, Stream.ofNullable(read.dateFormat()).toList());
    }

    List<Candidate> candidates() {
        Spelling chosen = spelling();
        List<Spelling> numbers = setsSeparators()
                ? List.of(Spelling.numbers(chosen.decimal(), chosen.thousands()))
                : List.of(Spelling.STANDARD, Spelling.numbers(".", ","), Spelling.numbers(",", "."));
        List<Spelling> withFractions = read.thousandsSeparator() != null
                ? List.of()
                : RARE_SPELLINGS.stream()
                        .filter(spelling ->
                                !setsSeparators() || spelling.decimal().equals(chosen.decimal()))
                        .toList();
        return Candidates.spelled(numbers, withFractions, chosen.dateFormats());
    }
}
