#include "app/cli/commands/completion.h"

#include "app/cli/common/shell_line.h"
#include "app/cli/common/terminal.h"
#include "core/hosts/ssh_aliases.h"
#include "core/runfile/fields/field.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/directory/run_notes.h"

#include <QRegularExpression>
#include <QSet>

#include <algorithm>

namespace paceline {
namespace {

/// The command's option that is spelt `word` and takes a value. The result is null if there is none.
const ArgumentOutline* findOptionWithValue(const CommandOutline& command, const QString& word) {
    for (const ArgumentOutline& argument : command.arguments) {
        if (!argument.isPositional() && argument.takesValue() && argument.names.contains(word)) {
            return &argument;
        }
    }
    return nullptr;
}

/// What the arguments before the cursor leave to be typed next. Either member may be null.
struct ExpectedArgument {
    const ArgumentOutline* option = nullptr;     ///< The last word is this option, and its value is still missing.
    const ArgumentOutline* positional = nullptr; ///< The first positional argument that can still take a word.
};

ExpectedArgument expectedAfter(const CommandOutline& command, const QStringList& earlierWords) {
    QList<const ArgumentOutline*> openPositionals;
    for (const ArgumentOutline& argument : command.arguments) {
        if (argument.isPositional()) {
            openPositionals << &argument;
        }
    }
    const ArgumentOutline* openOption = nullptr;
    for (const QString& word : earlierWords) {
        if (openOption != nullptr) { // This word is the option's value.
            openOption = nullptr;
        } else if (word.startsWith('-')) {
            openOption = findOptionWithValue(command, word);
        } else if (!openPositionals.isEmpty() && !openPositionals.first()->repeats) {
            openPositionals.removeFirst();
        }
    }
    return {.option = openOption, .positional = openPositionals.value(0)};
}

QStringList tagsIfReadable(const RunDirectory& run) {
    try {
        return readNotes(run).tags;
    } catch (const Failure&) {
        return {};
    }
}

/// Collects the words that could complete the last word of a command line.
class CompletionFinder {
public:
    /// A whole word that begins with what has been typed.
    struct Candidate {
        QString word;
        QString description;
    };

    /// `words` begin with the program's name, and end with the word at the cursor.
    CompletionFinder(const QList<CommandOutline>& commands, const QStringList& words) : currentWord_(words.last()) {
        const bool isAtCommandName = words.size() == 2;
        if (isAtCommandName) {
            offerCommands(commands);
            return;
        }
        const auto command = std::ranges::find(commands, words.value(1), &CommandOutline::name);
        if (command != commands.end()) {
            const QStringList earlierArguments = words.sliced(2, words.size() - 3);
            offerArguments(*command, earlierArguments);
        }
    }

    [[nodiscard]] const QList<Candidate>& candidates() const { return candidates_; }
    /// What the shell should complete: words, files or folders. It looks for paths only if there is no candidate.
    [[nodiscard]] QString kind() const { return candidates_.isEmpty() ? fallbackKind_ : "words"; }

private:
    void offerCommands(const QList<CommandOutline>& commands) {
        for (const CommandOutline& command : commands) {
            offer(command.name, command.description);
        }
        offerIfDashIsTyped("--version");
        offerIfDashIsTyped("--help");
    }

    void offerArguments(const CommandOutline& command, const QStringList& earlierWords) {
        const ExpectedArgument expected = expectedAfter(command, earlierWords);
        if (expected.option != nullptr) {
            offerValues(expected.option->placeholder);
            return;
        }
        // The value may also be in the same word as its option, as in --set=training.lr=0.1.
        const QString beforeEquals = currentWord_.section('=', 0, 0);
        const ArgumentOutline* joinedOption = findOptionWithValue(command, beforeEquals);
        if (joinedOption != nullptr && currentWord_.contains('=')) {
            wordPrefix_ = beforeEquals + "=";
            offerValues(joinedOption->placeholder);
        } else if (expected.positional != nullptr && !currentWord_.startsWith('-')) {
            offerValues(expected.positional->placeholder);
        } else {
            offerOptions(command);
        }
    }

    void offerOptions(const CommandOutline& command) {
        for (const ArgumentOutline& argument : command.arguments) {
            if (!argument.isPositional()) {
                offer(argument.names.last(), argument.help);
            }
        }
        offerIfDashIsTyped("--help");
    }

    /// Offers the values that an ArgumentOutline's placeholder stands for.
    void offerValues(const QString& placeholder) {
        if (placeholder == "FILE" || placeholder == "PATH") {
            fallbackKind_ = "files";
        } else if (placeholder == "FOLDER") {
            fallbackKind_ = "folders";
        } else if (placeholder == "RUN") {
            fallbackKind_ = "folders";
            offerRuns();
        } else if (placeholder == "TAG") {
            offerTags();
        } else if (placeholder == "HOST") {
            offerSshHosts();
        } else if (placeholder.startsWith("KEY=")) {
            offerAssignments(/*takesValueList=*/placeholder.contains(','));
        } else if (placeholder.contains('|')) {
            offerChoices(placeholder.split('|'));
        }
    }

    void offerRuns() {
        for (const RunDirectory& run : knownRuns()) {
            offerUnlessLikeOption(run.folderName());
        }
    }

    void offerTags() {
        for (const RunDirectory& run : knownRuns()) {
            for (const QString& tag : tagsIfReadable(run)) {
                offerUnlessLikeOption(tag);
            }
        }
    }

    void offerSshHosts() {
        for (const SshAlias& host : sshAliases({})) {
            offer(host.alias, host.hostName);
        }
    }

    void offerChoices(const QStringList& choices) {
        for (const QString& choice : choices) {
            if (!choice.isUpper()) { // A choice in capitals, such as STEP, is itself a placeholder.
                offer(choice);
            }
        }
    }

    /// Completes KEY=VALUE, or with `takesValueList` KEY=A,B,C.
    void offerAssignments(bool takesValueList) {
        const QString assignment = currentWord_.mid(wordPrefix_.size());
        if (!assignment.contains('=')) {
            offerSettingKeys(assignment);
            return;
        }
        const Field* field = findField(splitKey(assignment.section('=', 0, 0)));
        if (field == nullptr) {
            return;
        }
        qsizetype lastSeparator = assignment.indexOf('=');
        if (takesValueList) {
            lastSeparator = std::max(lastSeparator, assignment.lastIndexOf(','));
        }
        wordPrefix_ += assignment.left(lastSeparator + 1);
        offerSettingValues(*field);
    }

    void offerSettingKeys(const QString& typedKey) {
        // A key such as cluster.hosts[].name is offered with the index that the user has typed, or else with 0.
        // This captures the 2 of "cluster.hosts[2".
        static const QRegularExpression listIndex(R"(\[(\d+))");
        const QRegularExpressionMatch match = listIndex.match(typedKey);
        const QString index = match.hasMatch() ? match.captured(1) : "0";
        for (const Field& field : fieldTable()) {
            offer(QString(field.key).replace("[]", "[" + index + "]") + "=", fieldText(field.label));
        }
    }

    void offerSettingValues(const Field& field) {
        if (field.type == FieldType::Flag) {
            offer("true");
            offer("false");
        }
        for (const QString& word : field.words) {
            offer(word);
        }
        if (field.type == FieldType::Path || field.type == FieldType::HostPath) {
            fallbackKind_ = "files";
        }
    }

    void offerIfDashIsTyped(const QString& option) {
        if (currentWord_.startsWith('-')) {
            offer(option);
        }
    }

    /// A name that begins with a dash would be parsed as an option.
    void offerUnlessLikeOption(const QString& name) {
        if (!name.startsWith('-')) {
            offer(name);
        }
    }

    /// Adds `value` as a candidate if it continues what has been typed.
    void offer(const QString& value, const QString& description = {}) {
        const QString word = wordPrefix_ + value;
        const bool fitsOnALine = printable(word) == word && !word.contains('\n') && !word.contains('\t');
        if (fitsOnALine && word.startsWith(currentWord_) && !offeredWords_.contains(word)) {
            offeredWords_.insert(word);
            candidates_.append({.word = word, .description = description.simplified()});
        }
    }

    QString currentWord_;
    QString wordPrefix_; ///< The part of the current word before the value that is being completed, such as --set=.
    QString fallbackKind_ = "words";
    QList<Candidate> candidates_;
    QSet<QString> offeredWords_;
};

/// The text that bash should put in place of `wordEnd` in order to complete the line's last word to `word`.
QString bashReplacement(const ShellLine& line, QString wordEnd, const QString& word) {
    if (line.endsInEscape) {
        wordEnd.chop(1); // The quoted rest brings its own backslash, if it needs one.
    }
    const QString rest = word.mid(line.words.last().size());
    return wordEnd + line.quoted(rest);
}

} // namespace

void printCompletions(const QList<CommandOutline>& commands, const QString& typed,
                      const std::optional<QString>& bashWordEnd) {
    const ShellLine line(typed);
    const CompletionFinder finder(commands, line.words);
    printLine(finder.kind());
    for (const auto& [word, description] : finder.candidates()) {
        printLine(bashWordEnd ? bashReplacement(line, *bashWordEnd, word) : word + "\t" + description);
    }
}

} // namespace paceline
