#pragma once

#include "app/cli/common/command_outline.h"

#include <memory>

namespace CLI { // NOLINT(readability-identifier-naming): the namespace of CLI11
class App;
}

namespace paceline {

/// Lets a command declare its description and its arguments. Each declaration goes both to the CLI11 parser and into
/// the command's outline, so `--help`, the man page and shell completion can't disagree.
///
/// A declaration returns a pointer to the argument's value. The value is empty or false until the command line has been
/// parsed, and stays so if the user doesn't give the argument.
///
/// A `name` is written as CLI11 takes it: "--json" or "-o,--output" for an option, and "RUN" for a positional argument.
class Arguments {
public:
    template <typename T>
    using Value = std::shared_ptr<const T>;

    Arguments(CLI::App& command, CommandOutline& outline) : command_(command), outline_(outline) {}

    void describe(const QString& text);
    /// Leaves the command out of the help, the man page and completion.
    void hide();

    Value<bool> flag(const char* name, const QString& help);
    /// ArgumentOutline explains the `placeholder`. By default it is a positional's own name, PATH for --output, and
    /// otherwise TEXT.
    Value<QString> optional(const char* name, const QString& help, const QString& placeholder = {});
    /// If there are `choices`, the parser refuses any other value.
    Value<QString> required(const char* name, const QString& help, const QStringList& choices = {});
    /// An option that takes one value, and may be given several times.
    Value<QStringList> repeated(const char* name, const QString& help, const QString& placeholder);
    /// Any number of positional arguments, including none.
    Value<QStringList> positionals(const char* name, const QString& help);

    // These declare the arguments that several commands have.
    Value<QString> runFile();         ///< FILE
    Value<QString> runName();         ///< RUN
    Value<QStringList> assignments(); ///< KEY=VALUE..., of which there must be at least one.
    Value<QStringList> overrides();   ///< --set KEY=VALUE
    Value<QString> checkpoint();      ///< --checkpoint. Its default, `last`, gives an empty text.
    Value<QString> runDirectory();    ///< --out
    Value<bool> detachFlag();
    Value<bool> forceFlag();
    Value<bool> installFlag();
    Value<bool> jsonFlag();
    Value<bool> queueFlag();

private:
    /// Adds the argument that was last given to the parser to the outline, and shows its placeholder in the help.
    ArgumentOutline& addToOutline(const char* name, const QString& help, const QString& placeholder);

    CLI::App& command_;
    CommandOutline& outline_;
};

} // namespace paceline
