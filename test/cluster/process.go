package cluster

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// Process is a program that the cluster runs.
type Process struct {
	Name string
	// LogPath is the file that takes its output.
	LogPath string

	program   string
	args, env []string
	command   *exec.Cmd
	exited    chan struct{}
}

// StartProcess runs a program until it ends or the cluster stops.
func (c *Cluster) StartProcess(name, program string, args ...string) (*Process, error) {
	return c.start(name, program, nil, args)
}

func (c *Cluster) startTool(name string, env []string, args ...string) (*Process, error) {
	program, err := Tool(name)
	if err != nil {
		return nil, err
	}
	return c.start(name, program, env, args)
}

func (c *Cluster) start(name, program string, env, args []string) (*Process, error) {
	log, err := os.CreateTemp(c.Dir, name+"-*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p := &Process{Name: name, LogPath: log.Name(), program: program, args: args, env: append(c.environment(), env...)}
	if err := p.Restart(); err != nil {
		return nil, err
	}
	c.onStop(p.Kill)
	return p, nil
}

// environment inherits nothing that could lead a program to another cluster.
func (c *Cluster) environment() []string {
	return []string{"HOME=" + c.Dir, "PATH=" + os.Getenv("PATH"), "KUBECONFIG=" + c.Kubeconfig}
}

// Command prepares a program, such as helm, that can reach this cluster alone.
func (c *Cluster) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Env = c.environment()
	return command
}

// Helm runs helm against this cluster, and returns what it prints.
func (c *Cluster) Helm(ctx context.Context, stdin string, args ...string) (string, error) {
	helm, err := Tool("helm")
	if err != nil {
		return "", err
	}
	var stderr strings.Builder
	command := c.Command(ctx, helm, append(args, "--kubeconfig="+c.Kubeconfig)...)
	command.Stdin, command.Stderr = strings.NewReader(stdin), &stderr
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("helm %s: %w: %s", args[0], err, &stderr)
	}
	return string(printed), nil
}

// Restart runs a process that has ended again, with the same arguments.
func (p *Process) Restart() error {
	log, err := os.OpenFile(p.LogPath, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer log.Close()
	command := exec.Command(p.program, p.args...)
	command.Env, command.Stdout, command.Stderr, command.SysProcAttr = p.env, log, log, dieWithParent()

	started, exited := make(chan error), make(chan struct{})
	go func() {
		// The kernel ties the child to the thread that started it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(exited)
		started <- command.Start()
		_ = command.Wait()
	}()
	if err := <-started; err != nil {
		return fmt.Errorf("starting %s: %w", p.Name, err)
	}
	p.command, p.exited = command, exited
	return nil
}

// PID is the process ID.
func (p *Process) PID() int { return p.command.Process.Pid }

// Kill ends the process at once.
func (p *Process) Kill() {
	_ = p.command.Process.Kill()
	<-p.exited
}

// Terminate sends SIGTERM and waits as Wait does.
func (p *Process) Terminate(ctx context.Context) error {
	_ = p.command.Process.Signal(syscall.SIGTERM)
	return p.Wait(ctx)
}

// Wait returns nil once the process has ended with status 0.
func (p *Process) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return p.failure(ctx.Err())
	case <-p.exited:
	}
	if state := p.command.ProcessState; !state.Success() {
		return p.failure(fmt.Errorf("ended with %s", state))
	}
	return nil
}

// WaitReady asks ready until it returns nil, and gives up if the process ends.
func (p *Process) WaitReady(ctx context.Context, ready func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func(exited <-chan struct{}) {
		select {
		case <-exited:
			cancel()
		case <-ctx.Done():
		}
	}(p.exited)
	if err := poll(ctx, 2*Patience, ready); err != nil {
		return p.failure(fmt.Errorf("is not ready: %w", err))
	}
	return nil
}

// Log is all that the process has printed.
func (p *Process) Log() string {
	text, _ := os.ReadFile(p.LogPath)
	return string(text)
}

func (p *Process) failure(err error) error {
	lines := strings.Split(strings.TrimSpace(p.Log()), "\n")
	return fmt.Errorf("%s %w; its log ends:\n%s", p.Name, err, strings.Join(lines[max(0, len(lines)-15):], "\n"))
}

// Patience is how long Eventually waits. It is generous, for busy machines.
const Patience = 2 * time.Minute

// Eventually asks condition until it returns nil, or else returns its last error.
func Eventually(ctx context.Context, condition func(context.Context) error) error {
	return poll(ctx, Patience, condition)
}

func poll(ctx context.Context, patience time.Duration, condition func(context.Context) error) error {
	deadline := time.Now().Add(patience)
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, 500*time.Millisecond) {
		attempt, cancel := context.WithTimeout(ctx, patience)
		err := condition(attempt)
		cancel()
		if err == nil || time.Now().After(deadline) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}
