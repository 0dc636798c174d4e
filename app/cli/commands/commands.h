#pragma once

// The subcommands of `paceline`. Each is defined in the file of its name, and listed in the table in main.cpp.
//
// A command's function declares its description and arguments, and returns the Action that carries it out. All of these
// functions are called at every start, so they must do no work themselves. Then the command line is parsed, which fills
// in the arguments' values, and only the chosen command's Action is called.

#include "app/cli/common/arguments.h"
#include "app/cli/common/cli.h"
#include "app/cli/common/terminal.h"

#include <functional>

namespace paceline {

/// Carries out a command, and returns its exit status. If it throws a Failure, main() prints the message and reports
/// bad input.
using Action = std::function<int()>;

// Before a run.
Action validateCommand(Arguments& arguments);
Action checkCommand(Arguments& arguments);
Action planCommand(Arguments& arguments);
Action importCommand(Arguments& arguments);
Action schemaCommand(Arguments& arguments);

// Training.
Action demoCommand(Arguments& arguments);
Action runCommand(Arguments& arguments);
Action sweepCommand(Arguments& arguments);
Action watchCommand(Arguments& arguments);
Action patchCommand(Arguments& arguments);
Action stopCommand(Arguments& arguments);
Action resumeCommand(Arguments& arguments);
Action superviseCommand(Arguments& arguments);

// Results.
Action statusCommand(Arguments& arguments);
Action logsCommand(Arguments& arguments);
Action listCommand(Arguments& arguments);
Action compareCommand(Arguments& arguments);
Action reportCommand(Arguments& arguments);
Action chartCommand(Arguments& arguments);
Action exportCommand(Arguments& arguments);
Action fetchCommand(Arguments& arguments);

// Managing runs and hosts.
Action tagCommand(Arguments& arguments);
Action noteCommand(Arguments& arguments);
Action cloneCommand(Arguments& arguments);
Action deleteCommand(Arguments& arguments);
Action runtimeCommand(Arguments& arguments);
Action selftestCommand(Arguments& arguments);
Action filesCommand(Arguments& arguments);

} // namespace paceline
