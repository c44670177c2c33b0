// Package column is the contract between dataio and the formats that it does not link.
package column
