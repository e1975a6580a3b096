package main

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/sfnd-dev/sfnd/lsp"
)

func newLSPCommand(g *globalFlags) *cobra.Command {
	var verbose bool
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor over the Language Server Protocol",
		Long:  "Serve an editor over the Language Server Protocol, on standard input and output. Logs go to standard error.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			executable, err := os.Executable()
			if err != nil {
				return err
			}
			level := zap.InfoLevel
			if verbose {
				level = zap.DebugLevel
			}
			log := zap.New(zapcore.NewCore(zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig()), zapcore.Lock(os.Stderr), level))
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			config := lsp.Config{Version: version(), Executable: executable, Log: log, CapsulePaths: g.capsulePaths, Target: g.target}
			config.Edited = paceForDaemon()
			if err = lsp.Serve(ctx, os.Stdin, os.Stdout, config); errors.Is(err, lsp.ErrNoShutdown) {
				return exitStatus(1)
			}
			return err
		},
	}
	command.Flags().Bool("stdio", true, "use standard input and output, the only transport")
	command.Flags().BoolVarP(&verbose, "verbose", "v", false, "log each message and the time that it took")
	return command
}
