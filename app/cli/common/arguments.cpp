#include "app/cli/common/arguments.h"

#include "app/cli/common/cli.h"

#include <CLI/CLI.hpp>

namespace paceline {
namespace {

QString defaultPlaceholder(const ArgumentOutline& argument) {
    if (argument.isPositional()) {
        return argument.names.first();
    }
    return argument.names.contains("--output") ? "PATH" : "TEXT";
}

} // namespace

void Arguments::describe(const QString& text) {
    command_.description(text.toStdString());
    outline_.description = text;
}

void Arguments::hide() {
    command_.group(""); // CLI11 hides whatever belongs to a group without a name.
    outline_.hidden = true;
}

Arguments::Value<bool> Arguments::flag(const char* name, const QString& help) {
    const auto value = std::make_shared<bool>(false);
    command_.add_flag_callback(name, [value] { *value = true; }, help.toStdString());
    addToOutline(name, help, {});
    return value;
}

Arguments::Value<QString> Arguments::optional(const char* name, const QString& help, const QString& placeholder) {
    const auto value = std::make_shared<QString>();
    const auto store = [value](const std::string& text) { *value = QString::fromStdString(text); };
    command_.add_option_function<std::string>(name, store, help.toStdString());
    addToOutline(name, help, placeholder);
    return value;
}

Arguments::Value<QString> Arguments::required(const char* name, const QString& help, const QStringList& choices) {
    Value<QString> value = optional(name, help);
    CLI::Option* option = command_.get_options().back();
    ArgumentOutline& argument = outline_.arguments.last();
    option->required();
    argument.required = true;
    if (!choices.isEmpty()) {
        std::vector<std::string> allowed;
        for (const QString& choice : choices) {
            allowed.push_back(choice.toStdString());
        }
        option->check(CLI::IsMember(allowed));
        argument.placeholder = choices.join('|');
    }
    return value;
}

Arguments::Value<QStringList> Arguments::repeated(const char* name, const QString& help, const QString& placeholder) {
    const auto values = std::make_shared<QStringList>();
    command_.add_option(name)
        ->description(help.toStdString())
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->each([values](const std::string& text) { values->append(QString::fromStdString(text)); });
    addToOutline(name, help, placeholder).repeats = true;
    return values;
}

Arguments::Value<QStringList> Arguments::positionals(const char* name, const QString& help) {
    const auto values = std::make_shared<QStringList>();
    const auto store = [values](const std::vector<std::string>& texts) {
        for (const std::string& text : texts) {
            values->append(QString::fromStdString(text));
        }
    };
    command_.add_option_function<std::vector<std::string>>(name, store, help.toStdString());
    addToOutline(name, help, {}).repeats = true;
    return values;
}

Arguments::Value<QString> Arguments::runFile() {
    return required("FILE", Cli::tr("A run file, in YAML or JSON"));
}

Arguments::Value<QString> Arguments::runName() {
    return required("RUN", Cli::tr("A run's directory, or its name in 'paceline list'"));
}

Arguments::Value<QStringList> Arguments::assignments() {
    Value<QStringList> values = positionals("CHANGES", Cli::tr("The settings to change, such as training.lr=0.01"));
    command_.get_options().back()->type_name("KEY=VALUE")->required();
    outline_.arguments.last().placeholder = "KEY=VALUE";
    outline_.arguments.last().required = true;
    return values;
}

Arguments::Value<QStringList> Arguments::overrides() {
    return repeated("--set", Cli::tr("Changes a setting, such as training.lr=0.01; may be repeated"), "KEY=VALUE");
}

Arguments::Value<QString> Arguments::checkpoint() {
    const auto value = std::make_shared<QString>();
    const QString help = Cli::tr("The checkpoint to use: best, last or a step; by default the last");
    const auto store = [value](const std::string& text) {
        *value = text == "last" ? QString() : QString::fromStdString(text);
    };
    command_.add_option_function<std::string>("--checkpoint", store, help.toStdString());
    addToOutline("--checkpoint", help, "best|last|STEP");
    return value;
}

Arguments::Value<QString> Arguments::runDirectory() {
    return optional("--out", Cli::tr("The run's directory; by default a new one in output.dir"), "FOLDER");
}

Arguments::Value<bool> Arguments::detachFlag() {
    return flag("--detach",
                Cli::tr("Prints the run's directory and returns, while the run continues in the background"));
}

Arguments::Value<bool> Arguments::forceFlag() {
    return flag("--force",
                Cli::tr("Replaces the output file even if it is not the kind of file that this command writes"));
}

Arguments::Value<bool> Arguments::installFlag() {
    return flag("--install",
                Cli::tr("Installs the workload's missing requirements into Paceline's folder on each host"));
}

Arguments::Value<bool> Arguments::jsonFlag() {
    return flag("--json", Cli::tr("Prints JSON"));
}

Arguments::Value<bool> Arguments::queueFlag() {
    return flag("--queue", Cli::tr("Queues the run until your earlier runs have released the devices that it needs"));
}

ArgumentOutline& Arguments::addToOutline(const char* name, const QString& help, const QString& placeholder) {
    CLI::Option* option = command_.get_options().back();
    ArgumentOutline argument{.names = QString(name).split(','), .help = help, .placeholder = placeholder};
    const bool takesValue = option->get_expected_max() > 0;
    if (takesValue && placeholder.isEmpty()) {
        argument.placeholder = defaultPlaceholder(argument);
    }
    // The help shows a positional's name anyway, so that name is not repeated as its placeholder.
    if (argument.takesValue() && argument.placeholder != name) {
        option->type_name(argument.placeholder.toStdString());
    }
    return outline_.arguments.emplace_back(argument);
}

} // namespace paceline
