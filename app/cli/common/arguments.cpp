#include "app/cli/common/commands.h"

#include <CLI/CLI.hpp>

namespace paceline {

void Arguments::describe(const QString& text) {
    command_.description(text.toStdString());
    outline_.description = text;
}

void Arguments::hide() {
    command_.group("");
    outline_.hidden = true;
}

ArgumentOutline& Arguments::record(const char* name, const QString& help, const QString& what) {
    ArgumentOutline argument{QString(name).split(','), help, what};
    if (what.isEmpty() && command_.get_options().back()->get_expected_max() > 0) {
        argument.what = argument.isPositional() ? name : argument.names.contains("--output") ? "PATH" : "TEXT";
    }
    if (!argument.what.isEmpty() && argument.what != name) {
        command_.get_options().back()->type_name(argument.what.toStdString());
    }
    return outline_.arguments.emplace_back(argument);
}

Arguments::Value<QString> Arguments::optional(const char* name, const QString& help, const QString& what) {
    const auto value = std::make_shared<QString>();
    command_.add_option_function<std::string>(
        name, [value](const std::string& text) { *value = QString::fromStdString(text); }, help.toStdString());
    record(name, help, what);
    return value;
}

Arguments::Value<QString> Arguments::needed(const char* name, const QString& help, const QStringList& choices) {
    Value<QString> value = optional(name, help);
    CLI::Option* option = command_.get_options().back()->required();
    outline_.arguments.last().required = true;
    if (!choices.isEmpty()) {
        outline_.arguments.last().what = choices.join('|');
        option->check(CLI::IsMember(CLI::detail::split(choices.join(',').toStdString(), ',')));
    }
    return value;
}

Arguments::Value<QStringList> Arguments::overrides() {
    return repeated("--set", "KEY=VALUE", Cli::tr("Changes a setting, such as training.lr=0.01; may be repeated"));
}

Arguments::Value<QStringList> Arguments::repeated(const char* name, const char* what, const QString& help) {
    const auto values = std::make_shared<QStringList>();
    command_.add_option(name)
        ->description(help.toStdString())
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->each([values](const std::string& text) { values->append(QString::fromStdString(text)); });
    record(name, help, what).repeats = true;
    return values;
}

Arguments::Value<QStringList> Arguments::words(const char* name, const QString& help) {
    const auto values = std::make_shared<QStringList>();
    const auto take = [values](const std::vector<std::string>& texts) {
        std::ranges::transform(texts, std::back_inserter(*values), QString::fromStdString);
    };
    command_.add_option_function<std::vector<std::string>>(name, take, help.toStdString());
    record(name, help, {}).repeats = true;
    return values;
}

Arguments::Value<QStringList> Arguments::assignments() {
    Value<QStringList> values = words("CHANGES", Cli::tr("Such as training.lr=0.01"));
    command_.get_options().back()->type_name("KEY=VALUE")->required();
    outline_.arguments.last().what = "KEY=VALUE";
    outline_.arguments.last().required = true;
    return values;
}

Arguments::Value<bool> Arguments::queue() {
    return flag("--queue", Cli::tr("Waits until your earlier runs are done with its devices"));
}

Arguments::Value<bool> Arguments::force() {
    return flag("--force", Cli::tr("Replaces the output file even if it is of another kind"));
}

Arguments::Value<QString> Arguments::checkpoint() {
    const auto value = std::make_shared<QString>();
    const QString help = Cli::tr("Whose weights to take; by default the last checkpoint's");
    const auto take = [value](const std::string& text) { *value = text == "last" ? "" : QString::fromStdString(text); };
    command_.add_option_function<std::string>("--checkpoint", take, help.toStdString());
    record("--checkpoint", help, "best|last|STEP");
    return value;
}

Arguments::Value<bool> Arguments::install() {
    return flag("--install",
                Cli::tr("Installs the workload's missing requirements into Paceline's folder on each host"));
}

Arguments::Value<bool> Arguments::flag(const char* name, const QString& help) {
    const auto value = std::make_shared<bool>(false);
    command_.add_flag_callback(name, [value] { *value = true; }, help.toStdString());
    record(name, help, {});
    return value;
}

Arguments::Value<QString> Arguments::runFile() {
    return needed("FILE", Cli::tr("A run file, in YAML or JSON"));
}

Arguments::Value<QString> Arguments::run() {
    return needed("RUN", Cli::tr("A run's directory, or its name in 'paceline list'"));
}

} // namespace paceline
