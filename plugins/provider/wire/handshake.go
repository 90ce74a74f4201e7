package wire

import (
	"errors"
	"fmt"
	"net/netip"
	"os"
	"strings"
)

const (
	coreVersion     = "1"
	protocolVersion = "1"

	// The cookie is no secret. It only tells a program that it was started as a provider.
	cookieVariable = "KF_PLUGIN_MAGIC_COOKIE"
	cookie         = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"

	versionsVariable    = "PLUGIN_PROTOCOL_VERSIONS"
	socketDirVariable   = "PLUGIN_UNIX_SOCKET_DIR"
	certificateVariable = "PLUGIN_CLIENT_CERT"
	minPortVariable     = "PLUGIN_MIN_PORT"
	maxPortVariable     = "PLUGIN_MAX_PORT"

	maxMessageSize = 256 << 20
)

// Environment returns the variables with which a host starts a provider, whose
// socket is to be in socketDir. They must come last, to override inherited ones.
func Environment(socketDir string) []string {
	return []string{
		cookieVariable + "=" + cookie,
		versionsVariable + "=" + protocolVersion,
		socketDirVariable + "=" + socketDir,
		certificateVariable + "=",
	}
}

// StartedByHost reports whether this program was started with an [Environment].
func StartedByHost() bool { return os.Getenv(cookieVariable) == cookie }

// A Handshake is the first line that a provider prints: where it listens.
type Handshake struct {
	Network string // "unix" or "tcp"
	Address string
}

// String returns the line, without its end.
func (h Handshake) String() string {
	return strings.Join([]string{coreVersion, protocolVersion, h.Network, h.Address, ""}, "|")
}

// ParseHandshake reads a provider's first line. Its errors do not repeat the line.
func ParseHandshake(line string) (Handshake, error) {
	fields := strings.Split(strings.TrimSpace(line), "|")
	switch {
	case len(fields) < 4:
		return Handshake{}, errors.New("its first line is not a handshake such as 1|1|unix|SOCKET|")
	case fields[0] != coreVersion || fields[1] != protocolVersion:
		return Handshake{}, fmt.Errorf("its handshake is not for version %s|%s of the protocol", coreVersion, protocolVersion)
	case len(fields) > 5 || len(fields) == 5 && fields[4] == "grpc":
		return Handshake{}, errors.New("its handshake is that of HashiCorp's plugins, not of kform's")
	case len(fields) == 5 && fields[4] != "":
		return Handshake{}, errors.New("its handshake asks for TLS, which was not offered")
	}
	h := Handshake{Network: fields[2], Address: fields[3]}
	if !h.isLocal() {
		// Configuration holds credentials, and travels in the clear.
		return Handshake{}, errors.New("its handshake names neither a Unix socket nor a loopback port")
	}
	return h, nil
}

func (h Handshake) isLocal() bool {
	if h.Network == "unix" {
		return h.Address != ""
	}
	address, err := netip.ParseAddrPort(h.Address)
	return h.Network == "tcp" && err == nil && address.Addr().IsLoopback()
}
