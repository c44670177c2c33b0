// Package atlas gives every row a place in the plane that keeps neighbours together.
//
// Only a few thousand rows, the landmarks, are laid out. Any row is then placed
// among its nearest landmarks, so its place depends on the atlas and that row alone.
package atlas
