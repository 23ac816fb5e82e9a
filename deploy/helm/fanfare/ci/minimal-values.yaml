image: {repository: fanfare}
kafka: kafka:9092
secret: {name: fanfare}
