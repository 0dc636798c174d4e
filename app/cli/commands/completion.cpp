#include "app/cli/commands/completion.h"

#include "app/cli/common/commands.h"
#include "app/cli/common/shell_line.h"
#include "core/hosts/ssh_aliases.h"
#include "core/runfile/fields/field.h"
#include "core/runs/directory/run_index.h"
#include "core/runs/directory/run_notes.h"

#include <QRegularExpression>

namespace paceline {
namespace {

class Completions {
public:
    Completions(const QList<CommandOutline>& commands, const QStringList& words) : current_(words.last()) {
        if (words.size() == 2) {
            for (const CommandOutline& command : commands) {
                offer(command.name, command.description);
            }
            offerIfDashed("--version");
            offerIfDashed("--help");
        } else if (const auto command = std::ranges::find(commands, words.value(1), &CommandOutline::name);
                   command != commands.end()) {
            offerArguments(*command, words.sliced(2, words.size() - 3));
        }
    }

    QString paths = "words";                    ///< What the shell is to look for if there is no candidate.
    QList<std::pair<QString, QString>> offered; ///< Whole words, with their descriptions.

private:
    void offer(const QString& value, const QString& description = {}) {
        const QString word = lead_ + value;
        const bool fitsOnALine = printable(word) == word && !word.contains('\n') && !word.contains('\t');
        if (fitsOnALine && word.startsWith(current_) && !seen_.contains(word)) {
            seen_.insert(word);
            offered.append({word, description.simplified()});
        }
    }

    void offerIfDashed(const QString& flag, const QString& description = {}) {
        if (current_.startsWith('-')) {
            offer(flag, description);
        }
    }

    void offerArguments(const CommandOutline& command, const QStringList& before) {
        const auto named = [&](const QString& word) -> const ArgumentOutline* {
            const auto found = std::ranges::find_if(command.arguments, [&](const ArgumentOutline& argument) {
                return !argument.isPositional() && !argument.what.isEmpty() && argument.names.contains(word);
            });
            return found == command.arguments.end() ? nullptr : &*found;
        };
        QList<ArgumentOutline> positionals = command.arguments;
        positionals.removeIf([](const ArgumentOutline& argument) { return !argument.isPositional(); });
        const ArgumentOutline* awaiting = nullptr;
        for (const QString& word : before) {
            if (std::exchange(awaiting, nullptr) != nullptr) {
                continue;
            }
            awaiting = named(word);
            if (!word.startsWith('-') && !positionals.isEmpty() && !positionals.first().repeats) {
                positionals.removeFirst();
            }
        }
        if (awaiting == nullptr && current_.contains('=')) {
            awaiting = named(current_.section('=', 0, 0));
            lead_ = awaiting != nullptr ? current_.section('=', 0, 0) + "=" : QString();
        }
        if (awaiting != nullptr) {
            offerValues(awaiting->what);
        } else if (!current_.startsWith('-') && !positionals.isEmpty()) {
            offerValues(positionals.first().what);
        } else {
            for (const ArgumentOutline& argument : command.arguments) {
                if (!argument.isPositional()) {
                    offer(argument.names.last(), argument.help);
                }
            }
            offerIfDashed("--help");
        }
    }

    void offerValues(const QString& what) {
        paths = what == "FILE" || what == "PATH" ? "files" : what == "FOLDER" || what == "RUN" ? "folders" : paths;
        if (what.startsWith("KEY=")) {
            offerSettings(what.contains(','));
        } else if (what.contains('|')) {
            for (const QString& word : what.split('|')) {
                if (!word.isUpper()) { // STEP stands for a number.
                    offer(word);
                }
            }
        } else if (what == "HOST") {
            std::ranges::for_each(sshAliases({}), [this](const SshAlias& host) { offer(host.alias, host.hostName); });
        } else if (what == "RUN" || what == "TAG") {
            for (const RunDirectory& run : knownRuns()) {
                for (const QString& word : what == "RUN" ? QStringList{run.label()} : tagsIfReadable(run)) {
                    if (!word.startsWith('-')) { // It would be read as a flag.
                        offer(word);
                    }
                }
            }
        }
    }

    static QStringList tagsIfReadable(const RunDirectory& run) {
        try {
            return readNotes(run).tags;
        } catch (const Failure&) {
            return {};
        }
    }

    void offerSettings(bool severalValues) {
        const QString assignment = current_.mid(lead_.size());
        if (!assignment.contains('=')) {
            static const QRegularExpression index(R"(\[(\d+))");
            const QString entry = "[" + index.match(assignment + "[0").captured(1) + "]";
            for (const Field& field : fieldTable()) {
                offer(QString(field.key).replace("[]", entry) + "=", fieldText(field.label));
            }
        } else if (const Field* field = findField(splitKey(assignment.section('=', 0, 0)))) {
            lead_ +=
                assignment.left(1 + std::max(assignment.indexOf('='), severalValues ? assignment.lastIndexOf(',') : 0));
            const QStringList flags = field->type == FieldType::Flag ? QStringList{"true", "false"} : QStringList();
            std::ranges::for_each(flags + field->words, [this](const QString& word) { offer(word); });
            paths = field->type == FieldType::Path || field->type == FieldType::HostPath ? "files" : paths;
        }
    }

    QString current_;
    QString lead_; ///< The part of the current word before the value, such as --set=.
    QSet<QString> seen_;
};

} // namespace

void printCompletions(const QList<CommandOutline>& commands, const QString& typed,
                      const std::optional<QString>& replaced) {
    const ShellLine line(typed);
    const Completions completions(commands, line.words);
    printLine(completions.offered.isEmpty() ? completions.paths : "words");
    for (const auto& [word, description] : completions.offered) {
        printLine(replaced ? replaced->chopped(line.endsInEscape && !replaced->isEmpty() ? 1 : 0) +
                                 line.quoted(word.mid(line.words.last().size()))
                           : word + "\t" + description);
    }
}

} // namespace paceline
