// Package pages allocates large arrays on huge pages where the system offers them.
package pages
