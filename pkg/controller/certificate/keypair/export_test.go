package keypair

import (
	"crypto/tls"
	"os"
	"testing"
)

// TestDecryptAsACMExports uses ACM's form: PBES2, PBKDF2 with SHA-1, AES-256-CBC.
// OpenSSL made the fixtures, so they share no mistake with the library that
// decrypts them. The keys are throwaways:
//
//	openssl req -x509 -newkey rsa:2048 -noenc -subj /CN=throwaway.test -keyout - -out exported-rsa.crt |
//		openssl pkcs8 -topk8 -v2 aes-256-cbc -v2prf hmacWithSHA1 -passout pass:secret -out exported-rsa.key
//
// For exported-ec, it was -newkey ec -pkeyopt ec_paramgen_curve:P-256.
func TestDecryptAsACMExports(t *testing.T) {
	for name, want := range map[string]string{"rsa": "RSA_2048", "ec": "EC_prime256v1"} {
		t.Run(name, func(t *testing.T) {
			cert, key := must(os.ReadFile("testdata/exported-"+name+".crt")), must(os.ReadFile("testdata/exported-"+name+".key"))
			p, err := Decrypt(cert, key, []byte("secret"))
			if err != nil {
				t.Fatalf("Decrypt(): %v", err)
			}
			if got := p.KeyAlgorithm(); got != want {
				t.Errorf("KeyAlgorithm() = %q; want %q", got, want)
			}
			if _, err := tls.X509KeyPair(cert, p.KeyPEM()); err != nil {
				t.Errorf("the decrypted key does not serve its certificate: %v", err)
			}
			if _, err := Decrypt(cert, key, []byte("hunter2")); err == nil {
				t.Error("Decrypt() took another passphrase")
			}
		})
	}
}
