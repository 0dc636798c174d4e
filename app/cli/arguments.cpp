#include "app/cli/commands.h"

#include <CLI/CLI.hpp>

namespace paceline {

void Arguments::describe(const QString& text) {
    command_.description(text.toStdString());
}

void Arguments::hide() {
    command_.group("");
}

Arguments::Value<QString> Arguments::optional(const char* name, const QString& help) {
    const auto value = std::make_shared<QString>();
    command_.add_option_function<std::string>(
        name, [value](const std::string& text) { *value = QString::fromStdString(text); }, help.toStdString());
    return value;
}

Arguments::Value<QString> Arguments::needed(const char* name, const QString& help, const QStringList& choices) {
    Value<QString> value = optional(name, help);
    CLI::Option* option = command_.get_options().back()->required();
    if (!choices.isEmpty()) {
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
        ->type_name(what)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->each([values](const std::string& text) { values->append(QString::fromStdString(text)); });
    return values;
}

Arguments::Value<QStringList> Arguments::words(const char* name, const QString& help) {
    const auto values = std::make_shared<QStringList>();
    const auto take = [values](const std::vector<std::string>& texts) {
        std::ranges::transform(texts, std::back_inserter(*values), QString::fromStdString);
    };
    command_.add_option_function<std::vector<std::string>>(name, take, help.toStdString());
    return values;
}

Arguments::Value<QStringList> Arguments::assignments() {
    Value<QStringList> values = words("CHANGES", Cli::tr("Such as training.lr=0.01"));
    command_.get_options().back()->type_name("KEY=VALUE")->required();
    return values;
}

Arguments::Value<bool> Arguments::queue() {
    return flag("--queue", Cli::tr("Waits until your earlier runs are done with its devices"));
}

Arguments::Value<bool> Arguments::install() {
    return flag("--install",
                Cli::tr("Installs the workload's missing requirements into Paceline's folder on each host"));
}

Arguments::Value<bool> Arguments::flag(const char* name, const QString& help) {
    const auto value = std::make_shared<bool>(false);
    command_.add_flag_callback(name, [value] { *value = true; }, help.toStdString());
    return value;
}

Arguments::Value<QString> Arguments::runFile() {
    return needed("FILE", Cli::tr("A run file, in YAML or JSON"));
}

Arguments::Value<QString> Arguments::run() {
    return needed("RUN", Cli::tr("A run's directory, or its name in 'paceline list'"));
}

} // namespace paceline
